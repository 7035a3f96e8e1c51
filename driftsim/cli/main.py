"""The `driftsim` command. Jobs are imported when they run, so that `--help` is quick."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from driftsim.cli import annotating, options, publishing
from driftsim.cli.help import Commands
from driftsim.cli.options import HOLDING_DIALOGUES, MAKING_CASES, REQUIRED, SCORING, STUDYING, taking
from driftsim.studies import STUDIES

app = typer.Typer(
    cls=Commands,
    help="Turn verified tasks into the flawed requests that people really send, and play the sender.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


app.add_typer(annotating.app, name="annotate")

Persona = Annotated[str, typer.Option(help="A built-in name, or a persona file.")]
Record = Annotated[Path | None, typer.Option("--out", help="A run folder in which to keep the finished episodes.")]
UserModel = Annotated[str | None, typer.Option(help="A model to help the user listen and speak.", show_default="rules")]


def _add_job(command: str, summary: str | None, taken: options.Options, study: str | None = None) -> None:
    @app.command(command, help=summary)
    @taking(taken)
    def job(**given: Any) -> None:
        from driftsim.cli.running import run_command

        run_command(given, study or command)


_add_job(
    "generate",
    "Verify tasks, inject faults, and hold a dialogue for each case.",
    {"tasks": (options.Tasks, None), "agents": (options.Agents, None)} | MAKING_CASES | HOLDING_DIALOGUES,
)
_add_job(
    "perturb",
    "Verify tasks and inject faults. Stop after cases.jsonl.",
    {"tasks": (options.Tasks, None)} | MAKING_CASES,
)
_add_job(
    "evaluate",
    "Score an agent on clean requests, on flawed ones, and on flawed ones that it can ask about.",
    {"tasks": (options.Cases, None), "agents": (options.Agent, REQUIRED)} | MAKING_CASES | HOLDING_DIALOGUES,
    study="rise",
)
for name in (name for name, public in STUDIES.items() if name in public):
    own = import_module(f"driftsim.studies.{name}.command")
    _add_job(name, own.__doc__, own.OPTIONS | STUDYING | own.OPTIONS)


@app.command()
def propose(
    out: Annotated[Path, typer.Option(metavar="FILE.yaml", help="The task file to write.")],
    database: options.Database = None,
    tools: options.Tools = None,
    size: Annotated[int, typer.Option(help="The most tasks to write.")] = 40,
    seed: Annotated[int, typer.Option(help="The same seed gives the same tasks.")] = 0,
    model: Annotated[str | None, typer.Option(help="A model to write them.", show_default="rules")] = None,
) -> None:
    """Propose verified tasks for a database or tools that have none."""
    from driftsim.cli.proposing import propose_command

    propose_command(out, database, tools, size, seed, model)


@app.command()
@taking(SCORING)
def score(**given: Any) -> None:
    """Score a stored run again, or transcripts from elsewhere, into a new folder. No agent is called."""
    from driftsim.cli.running import score_command

    score_command(given)


@app.command()
def report(
    runs: Annotated[list[Path], typer.Argument(help="Run folders. Several are compared on the cases that they share.")],
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page: of one run, or of two, case by case.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    form: Annotated[
        Literal["markdown", "csv", "latex"] | None, typer.Option("--format", help="Print tables for a paper.")
    ] = None,
    agent: Annotated[str | None, typer.Option(help="One agent, where a run has several.")] = None,
    fail_under: Annotated[
        list[str] | None, typer.Option(metavar="METRIC=VALUE", help="Exit with 1 below this. Repeatable.")
    ] = None,
    fail_over: Annotated[
        list[str] | None, typer.Option(metavar="METRIC=VALUE", help="Exit with 1 above this. Repeatable.")
    ] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="RUN", help="Exit with 1 if worse than this run by more than chance.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the checks as JUnit XML.")] = None,
    summary: Annotated[Path | None, typer.Option(metavar="FILE", help="Add the checks to this Markdown file.")] = None,
) -> None:
    """Show a run's metrics, compare runs, or gate on them. No model is called."""
    from driftsim.cli.reporting import report_command

    under, over, shown = fail_under or [], fail_over or [], "json" if as_json else form
    files = {"baseline": baseline, "junit": junit, "summary": summary, "html": html}
    report_command(runs, shown, agent, under=under, over=over, **files)


@app.command()
def chat(
    cases: options.Cases = None,
    case: Annotated[str | None, typer.Option(help="A case's id.", show_default="one that needs a question")] = None,
    persona: Persona = "rational",
    seed: Annotated[
        int | None, typer.Option(help="It picks the case too.", show_default="a new case each time")
    ] = None,
    model: UserModel = None,
    environment: options.OwnEnvironment = None,
    database: options.Database = None,
) -> None:
    """Play the agent yourself, then see what was hidden."""
    from driftsim.cli.chat import chat_command

    chat_command(cases, case, persona, seed, model, environment, database)


@app.command()
def serve(
    cases: options.Cases = None,
    host: options.Host = "127.0.0.1",
    port: options.Port = 8000,
    token: options.Token = None,
    personas: options.Personas = None,
    seed: options.Seed = 0,
    model: UserModel = None,
    environment: options.OwnEnvironment = None,
    database: options.Database = None,
    out: Record = None,
    stop_token: Annotated[
        str | None, typer.Option(help="As a model, end the user's last turn with this, such as ###STOP###.")
    ] = None,
) -> None:
    """Serve the user as an OpenAI-compatible model, and dialogues over HTTP."""
    from driftsim.cli.console import reporting_errors
    from driftsim.server.app import create_app
    from driftsim.server.hosting import listening, run_server
    from driftsim.server.sessions import Sessions

    with (
        reporting_errors(),
        listening(host, port, token) as socket,
        Sessions(cases, personas or (), seed, model, environment, out, database) as sessions,
    ):
        announcement = f"Serving {len(sessions.cases):,} cases at {{url}}/v1\nThe routes are described at {{url}}/docs"
        run_server(create_app(sessions, token, stop_token), socket, announcement)


@app.command()
def mcp(
    cases: options.Cases = None,
    personas: options.Personas = None,
    seed: options.Seed = 0,
    model: UserModel = None,
    environment: options.OwnEnvironment = None,
    database: options.Database = None,
    out: Record = None,
) -> None:
    """Serve dialogues over MCP, on standard input and output."""
    from driftsim.cli.console import reporting_errors
    from driftsim.server.mcp_tools import mcp_server
    from driftsim.server.sessions import Sessions

    with reporting_errors(), Sessions(cases, personas or (), seed, model, environment, out, database) as sessions:
        mcp_server(sessions).run()


app.command()(annotating.agreement)
app.command()(publishing.export)
app.command()(publishing.publish)
