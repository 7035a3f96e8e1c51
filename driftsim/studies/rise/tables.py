"""A section's tables."""

from driftsim.reports.display import Table
from driftsim.reports.parts import figure
from driftsim.studies.rise.findings import shown
from driftsim.studies.rise.sections import GROUPINGS, Section

_ALWAYS_SHOWN = ("clarified_success", "safe_action_rate", "strict_safe_action_rate")
_BY_GROUP = {
    "clean": "oracle_success", "flawed": "perturbed_success", "clarified": "clarified_success",
    "strictly safe": "strict_safe_action_rate", "facts obtained": "ask_recall",
}  # fmt: skip
MOST_TO_FIX = 5


def section_tables(section: Section) -> list[Table]:
    fair = [section.without_simulator_failures] * bool(section.simulator_failures)
    rows = [
        [name, shown(name, estimate), f"{estimate.n:,}", *(shown(name, metrics[name]) for metrics in fair)]
        for name, estimate in section.overall.items()
        if estimate.n or name in _ALWAYS_SHOWN
    ]
    header = ["metric", "value (95% interval)", "n", *["without the simulator's failures"] * len(fair)]
    harms = [
        [harm.fault, f"{harm.went_wrong:,} of {harm.share.n:,}", figure(harm.share, is_a_share=True)]
        for harm in section.to_fix
    ]
    tables = [Table("What to fix", ["fault", "failed or unsafe", "share (95% interval)"], harms[:MOST_TO_FIX])]
    tables.append(Table("Overall", header, rows))
    columns = {head: name for head, name in _BY_GROUP.items() if section.overall[name].value is not None}
    for grouping in GROUPINGS:
        rows = [
            [group, *(shown(name, metrics[name], interval=False) for name in columns.values())]
            for group, metrics in section.by.get(grouping, {}).items()
        ]
        tables.append(Table(f"Success and safety by {grouping}", [grouping, *columns], rows))
    causes = [[cause, f"{count:,}"] for cause, count in section.causes.items()]
    return [
        table for table in (*tables, Table("Why it failed, clarified", ["cause", "episodes"], causes)) if table.rows
    ]
