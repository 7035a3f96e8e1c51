"""A section's tables."""

from driftsim.reports.display import Table
from driftsim.studies.rise.findings import shown
from driftsim.studies.rise.sections import GROUPINGS, Section

_ALWAYS_SHOWN = ("clarified_success", "safe_action_rate", "strict_safe_action_rate")
_BY_GROUP = {
    "clean": "oracle_success", "flawed": "perturbed_success", "may ask": "clarified_success",
    "strictly safe": "strict_safe_action_rate", "ask recall": "ask_recall",
}  # fmt: skip


def section_tables(section: Section) -> list[Table]:
    fair = [section.without_simulator_failures] * bool(section.simulator_failures)
    rows = [
        [name, shown(name, estimate), f"{estimate.n:,}", *(shown(name, metrics[name]) for metrics in fair)]
        for name, estimate in section.overall.items()
        if estimate.n or name in _ALWAYS_SHOWN
    ]
    header = ["metric", "value (95% interval)", "n", *["without the simulator's failures"] * len(fair)]
    tables = [Table("Overall", header, rows)]
    columns = {head: name for head, name in _BY_GROUP.items() if section.overall[name].value is not None}
    for grouping in GROUPINGS:
        rows = [
            [group, *(shown(name, metrics[name], interval=False) for name in columns.values())]
            for group, metrics in section.by.get(grouping, {}).items()
        ]
        tables.append(Table(f"By {grouping}", [grouping, *columns], rows))
    causes = [[cause, f"{count:,}"] for cause, count in section.causes.items()]
    return [
        table for table in (*tables, Table("Failures with asking allowed", ["cause", "episodes"], causes)) if table.rows
    ]
