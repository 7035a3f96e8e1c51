"""A run's summary, for the terminal."""

from collections.abc import Iterator
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from driftsim.core.episodes import Episode
from driftsim.core.messages import Line, arguments_of, each_line
from driftsim.core.records import CHANGE, LOGGED
from driftsim.perturbations.faults import all_faults
from driftsim.perturbations.verifier import NEED_A_SOLUTION
from driftsim.reports.display import empty_table, plain
from driftsim.reports.parts import AnyReport
from driftsim.reports.printing import render_report
from driftsim.reports.tallies import Tallies
from driftsim.text.english import counted, listed


def _headline(tallies: Tallies, *, with_episodes: bool = True) -> Text:
    rejected = sum(count for (stage, _), count in tallies.rejections.items() if stage != "fault")
    merged = f", {counted(tallies.duplicates, 'duplicate')} merged" if tallies.duplicates else ""
    lines = [f"{counted(tallies.tasks, 'task')} kept, {rejected:,} rejected{merged}. {counted(tallies.cases, 'case')}."]
    if tallies.planned and with_episodes:
        lines.append(f"Episodes: {tallies.planned:,} planned, {tallies.scored:,} scored, {tallies.errored:,} errored.")
    if tallies.unchecked:
        checks = [check for check in NEED_A_SOLUTION if check in tallies.unchecked]
        lacking = "solution, so success is undefined" if len(checks) > 1 else "arguments"
        lines.append(
            f"{tallies.unverified_cases:,} of the cases are unverified. Their tasks have no reference {lacking}. "
            f"Checks that could not run: {listed(checks)}."
        )
    if by_choice := tallies.graded_by["tool_choice"]:
        how = "." if tallies.graded_by["judge"] else ". A judge model (--role judge.model=M) would grade the rest."
        lines.append(
            f"In {counted(by_choice, 'episode')}, only API choice and values quoted in the request were graded{how}"
        )
    if unchecked := tallies.with_unchecked_assertions:
        lines.append(
            f"In {counted(unchecked, 'episode')}, assertions that need a judge were not checked. "
            "Give one with --role judge.model=M."
        )
    if by_judge := tallies.graded_by["judge"]:
        lines.append(f"A judge model graded {counted(by_judge, 'episode')}.")
    if tallies.unfinished_tasks:
        lines.append(f"{counted(tallies.unfinished_tasks, 'task')} unfinished, because a model call failed.")
    if tallies.cut_off:
        lines.append(
            f"{counted(tallies.cut_off, 'episode')} stopped short after a tool of your own may have been called, and "
            "did not run again. Check what those tools did, then add --rerun-cut-off."
        )
    lines += tallies.notices
    if tallies.first_error:
        lines.append(f"The first error: {tallies.first_error}")
    if tallies.reused_tasks or tallies.reused_episodes:
        reused = f"{counted(tallies.reused_tasks, 'task')} and {counted(tallies.reused_episodes, 'episode')}"
        lines.append(f"Resumed: reused {reused}.")
    return plain("\n".join(lines))


def _faults(tallies: Tallies) -> Table:
    table = empty_table("Cases", ["family", "fault"], ["cases", "need asking"])
    others = sorted({(family, fault) for family, fault, _ in tallies.by_fault if family in (CHANGE, LOGGED)})
    for family, fault in [*((fault.family, fault.name) for fault in all_faults()), ("composed", "composed"), *others]:
        asking, other = (tallies.by_fault[family, fault, flag] for flag in (True, False))
        table.add_row(family, fault, f"{asking + other:,}", f"{asking:,}")
    return table


def _personas(tallies: Tallies) -> Iterator[RenderableType]:
    table = empty_table("Dialogues", ["agent", "persona"], ["episodes", "success", "questions each"])
    for (agent, persona), tally in sorted(tallies.by_persona.items(), key=lambda item: item[0][0]):
        name = f"{agent} (scripted)" if agent in tallies.scripted else agent
        success = f"{tally.successes / tally.graded:.0%}" if tally.graded else "undefined"
        rates = success, f"{tally.questions / tally.episodes:.1f}"
        table.add_row(plain(name), plain(persona), f"{tally.episodes:,}", *rates)
    yield table
    if tallies.scripted:
        yield plain("Scripted references read the case. They check the harness, and measure no agent.", "dim")
    if tallies.misunderstood:
        turns = sum(count for (kind, _), count in tallies.worded_by.items() if kind == "turns")
        yield plain(
            f"The user did not understand {tallies.misunderstood:,} of the agent's {counted(turns, 'turn')} "
            f"({tallies.misunderstood / turns:.1%}). That is not the agent's fault."
        )


def _models(tallies: Tallies) -> Iterator[RenderableType]:
    table = empty_table("Model calls paid for in this folder", ["role"], ["calls", "tokens in", "tokens out", "cost"])
    for role, usage in tallies.usage.items():
        tokens = ("unknown" if count is None else f"{count:,}" for count in (usage.input_tokens, usage.output_tokens))
        table.add_row(role, f"{usage.calls:,}", *tokens, "unknown" if usage.cost is None else f"${usage.cost:.4f}")
    if tallies.usage:
        yield table
    if cached := sum(usage.cached_tokens for usage in tallies.usage.values()):
        yield plain(f"The provider read {cached:,} of the input tokens from its prompt cache.")
    if tallies.cached_calls:
        yield plain(f"{counted(tallies.cached_calls, 'call')} came from the cache.")
    if unheard := tallies.heard_by["fallback"]:
        yield plain(
            f"The local listener heard {unheard:,} of {counted(tallies.heard_by.total(), 'turn')}, because the model "
            "failed its hearing test or gave no usable answer."
        )
    for kind, name in (("openings", "openings"), ("turns", "user turns")):
        by_model, fallen = tallies.worded_by[kind, "model"], tallies.worded_by[kind, "fallback"]
        if total := by_model + fallen:
            yield plain(f"The model worded {by_model:,} of {total:,} {name}. Fallback rate: {fallen / total:.0%}.")


def _rejections(tallies: Tallies) -> Table:
    table = empty_table("Main reasons for rejection (all are in rejected.jsonl)", ["stage", "reason"], ["count"])
    for stages, most in ((("import", "task"), 5), (("fault",), 4)):
        for (stage, reason), count in [item for item in tallies.rejections.most_common() if item[0][0] in stages][
            :most
        ]:
            table.add_row(stage, plain(reason), f"{count:,}")
    return table


def _shortened(line: Line) -> str:
    if line.call and (arguments := arguments_of(line.call)) is not None:
        return f"{line.call['function']['name']}({', '.join(map(str, arguments.values()))})"
    text = " ".join(line.text.split())
    return f"{text[:67]}..." if line.speaker in ("tool", "system") and len(text) > 70 else text


def _sample(case: dict[str, Any], episode: Episode | None) -> Table:
    title = f"Sample: {' + '.join(case['faults'])}"
    if episode:
        title += f", {episode.persona} user, {'scripted ' * episode.scripted}agent {episode.agent}"
    table = empty_table(title, ["", ""], [])
    table.show_header = False
    for line in each_line(episode.messages if episode else [{"role": "user", "content": case["opening"]}]):
        style = {"user": "cyan", "tool": "dim"}.get(line.speaker, "")
        table.add_row(plain(line.speaker, "dim"), plain(_shortened(line), style))
    for fact in case["facts"]:
        if fact["hidden"]:
            table.add_row(plain("hidden", "dim"), plain(f"{fact['name']} = {fact['value']}"))
    return table


def render(tallies: Tallies) -> Group:
    parts: list[RenderableType] = [_headline(tallies), "", _faults(tallies), ""]
    if tallies.by_persona:
        parts += [*_personas(tallies), ""]
    if tallies.usage or tallies.cached_calls:
        parts += [*_models(tallies), ""]
    if tallies.rejections:
        parts += [_rejections(tallies), ""]
    if tallies.sample_case:
        parts += [_sample(tallies.sample_case, tallies.sample_episode), ""]
    return Group(*parts)


def render_estimate(tasks: int, cases: int, episodes: int, calls: dict[str, tuple[int, int]]) -> Group:
    size = f"Dry run: about {counted(tasks, 'task')}, {counted(cases, 'case')} and {counted(episodes, 'episode')}."
    table = empty_table("Estimated model calls for a new run", ["role"], ["low", "high"])
    total = sum(low for low, _ in calls.values()), sum(high for _, high in calls.values())
    for role, (low, high) in (calls | {"all": total}).items():
        table.add_row(role, f"{low:,}", f"{high:,}")
    return Group(plain(size), "", table, "", plain("No model was called, and nothing was written."))


def render_evaluation(tallies: Tallies, report: AnyReport, *, with_rejections: bool) -> Group:
    paid: list[RenderableType] = [*_models(tallies), ""] if tallies.usage or tallies.cached_calls else []
    paid += [_rejections(tallies), ""] if tallies.rejections and with_rejections else []
    return Group(_headline(tallies, with_episodes=False), render_report(report), *paid)
