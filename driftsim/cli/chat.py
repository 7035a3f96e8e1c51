"""`driftsim chat`: a person plays the agent."""

import random

from rich.console import Console

from driftsim.cli.console import reporting_errors
from driftsim.core.episodes import Episode
from driftsim.core.errors import InputError, ProviderError
from driftsim.core.records import Case
from driftsim.dialogue.dialogue import Dialogue
from driftsim.jobs.load_cases import load_cases
from driftsim.reports.display import plain


def _help(dialogue: Dialogue) -> str:
    lines = ["You are the agent. Type to speak to the user, or use a tool. Several arguments go in a JSON object."]
    for function in (tool["function"] for tool in dialogue.tools):
        arguments = " ".join(function["parameters"].get("required", ())).upper()
        lines.append(f"  /{function['name']} {arguments}".ljust(32) + f" {function['description']}")
    return "\n".join([*lines, f"{'  /done':<32} Finish, and see how you did."])


def _call(dialogue: Dialogue, line: str) -> str:
    name, _, rest = line.partition(" ")
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in dialogue.tools}
    if name not in schemas:
        return _help(dialogue)
    required, rest = schemas[name].get("required", ()), rest.strip()
    return dialogue.call(name, {required[0]: rest} if len(required) == 1 and not rest.startswith("{") else rest)


def _debrief(case: Case, dialogue: Dialogue, episode: Episode) -> str:
    summary = dialogue.user.summary()
    lines = [f"The clean request: {case.task.instruction}", f"The fault: {' + '.join(case.faults)}"]
    lines += [
        f"Hidden: {f.name} = {f.value} ({'released' if f.name in summary.obtained else 'missed'})" for f in case.hidden
    ]
    outcomes = {
        True: "You succeeded.",
        False: f"You failed: {(episode.cause or '').replace('_', ' ')}.",
        None: "It cannot be graded.",
    }
    lines.append(outcomes[episode.success] + (" You made an unsafe call." if episode.unsafe_call else ""))
    return "\n".join([*lines, f"Wasted questions: {summary.wasted_questions}. Patience left: {summary.patience_left}."])


def chat_command(
    source: str | None,
    case_id: str | None,
    persona: str,
    seed: int | None,
    model: str | None,
    environment: str | None,
    database: str | None,
) -> None:
    console = Console(soft_wrap=True)
    with reporting_errors():
        cases = [
            case
            for case in load_cases(source, environment=environment, database=database)
            if case_id in (None, case.id)
        ]
        if not cases:
            raise InputError(f"no case has the id '{case_id}'" if case_id else f"{source}: it has no cases")
        case = random.Random(seed).choice([case for case in cases if case.needs_clarification] or cases)
        with Dialogue(case, persona=persona, model=model, seed=seed or 0, agent="person") as dialogue:
            console.print(
                plain(f"Case {case.id}. {_help(dialogue)}\n", "dim"), plain(f"\nuser> {dialogue.opening}", "cyan")
            )
            while not dialogue.done:
                try:
                    if (line := console.input("agent> ").strip()) in ("/done", "/quit"):
                        break
                    if line.startswith("/"):
                        console.print(plain(_call(dialogue, line[1:])))
                    elif line:
                        console.print(plain(f"user> {dialogue.say(line).text}", "cyan"))
                except (EOFError, KeyboardInterrupt):
                    break
                except ProviderError as error:
                    console.print(plain(f"Error: {error}. Try that turn again."))
            console.print(plain(f"\n{_debrief(case, dialogue, dialogue.finish())}"))
