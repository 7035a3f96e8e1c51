"""The `driftsim` command. Jobs are imported when they run, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated, Any

import typer

app = typer.Typer(
    help="Turn verified tasks into the flawed requests that people really send, and play the sender.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _own_tasks(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Your own tasks", **settings)


def _with_models(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Models", **settings)


def _paying(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Limits on model calls", **settings)


Tasks = Annotated[
    str | None,
    typer.Argument(
        help="A task file or folder, whose format is detected. Or a bundled suite (company, services, shell) "
        "or a public set (dbbench, agentbench-os, bfcl, stabletoolbench).",
        show_default="company and services",
    ),
]
Out = Annotated[Path, typer.Option(help="The run folder. The same command on it again resumes the run.")]
Agents = Annotated[
    list[str] | None,
    typer.Option(
        "--agent",
        help="A model, or a scripted reference: careful, reckless, idle or shotgun. Repeatable.",
        show_default="careful, reckless",
    ),
]
Personas = Annotated[
    list[str] | None,
    typer.Option(
        "--persona",
        help="rational, intuitive, dependent, spontaneous, avoidant, or a persona file. Repeatable.",
        show_default="all five",
    ),
]
Trials = Annotated[int | None, typer.Option(help="Dialogues for each case, persona and agent.", show_default="1")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same cases and episodes.")]
Limit = Annotated[int | None, typer.Option(help="Stop once this many tasks are kept.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Discard the run in --out, and start over.")]
Noise = Annotated[
    float | None,
    typer.Option(help="The chance that a service times out, rate-limits or comes back empty.", show_default="0"),
]
Database = Annotated[
    Path | None, _own_tasks(help="The SQLite file or SQL script that the tasks run on. It is never changed.")
]
Tools = Annotated[Path | None, _own_tasks(help="A file of OpenAI-style tool schemas.")]
OwnEnvironment = Annotated[str | None, _own_tasks(metavar="FILE.py:NAME", help="Your own Python functions as tools.")]
Columns = Annotated[
    list[str] | None,
    _own_tasks(
        "--column",
        metavar="FIELD=COLUMN",
        help="The column that holds instruction, solution, calls or another field. Repeatable.",
    ),
]
Profile = Annotated[Path | None, _own_tasks(help="A YAML file of background facts that the user knows.")]
MaxTurns = Annotated[int | None, typer.Option(help="An agent's turns in one episode.", show_default="30")]
Model = Annotated[
    str | None,
    _with_models(help="For every role but the agent: openai/NAME, anthropic/NAME or a LiteLLM name, then any @URL."),
]
Roles = Annotated[
    list[str] | None,
    _with_models(
        "--role",
        metavar="ROLE.KEY=VALUE",
        help="Set a role's model, temperature, max_tokens or any request field. The roles are frames, faults, "
        "listener, speaker, service, judge, agent and all. Repeatable.",
    ),
]
Prompts = Annotated[Path | None, _with_models(help="A folder of Jinja2 prompts that replace the bundled ones.")]
Variants = Annotated[int | None, _with_models(help="Distinct wordings of each opening.", show_default="1")]
Oracles = Annotated[
    list[str] | None,
    _with_models("--oracle-model", help="Keep only tasks that enough of these models solve clean. Repeatable."),
]
OracleMin = Annotated[int | None, _with_models(help="How many are enough.", show_default="more than half")]
Concurrency = Annotated[int | None, _paying(help="Tasks or episodes under way at once.", show_default="8")]
PerMinute = Annotated[float | None, _paying(help="For each endpoint.")]
Timeout = Annotated[float | None, _paying(help="Seconds for one call.", show_default="300")]
MaxCalls = Annotated[int | None, _paying(help="Stop, resumably, after this many calls.")]
MaxCost = Annotated[float | None, _paying(help="Stop, resumably, after this many US dollars.")]
Cache = Annotated[Path | None, _paying(help="A cache file to share between runs.", show_default="in --out")]
DryRun = Annotated[bool, _paying("--dry-run", help="Estimate the calls. Make none, and write nothing.")]


@app.command()
def generate(
    context: typer.Context,
    out: Out,
    tasks: Tasks = None,
    agents: Agents = None,
    personas: Personas = None,
    trials: Trials = None,
    noise: Noise = None,
    limit: Limit = None,
    seed: Seed = 0,
    fresh: Fresh = False,
    database: Database = None,
    tools: Tools = None,
    environment: OwnEnvironment = None,
    columns: Columns = None,
    profile: Profile = None,
    max_turns: MaxTurns = None,
    model: Model = None,
    roles: Roles = None,
    prompts: Prompts = None,
    variants: Variants = None,
    oracle_models: Oracles = None,
    oracle_min: OracleMin = None,
    concurrency: Concurrency = None,
    requests_per_minute: PerMinute = None,
    timeout: Timeout = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    cache: Cache = None,
    dry_run: DryRun = False,
) -> None:
    """Verify tasks, inject faults, and hold a dialogue for each case."""
    from driftsim.cli.running import run_command

    run_command(context.params, with_dialogues=True)


@app.command()
def perturb(
    context: typer.Context,
    out: Out,
    tasks: Tasks = None,
    limit: Limit = None,
    seed: Seed = 0,
    fresh: Fresh = False,
    database: Database = None,
    tools: Tools = None,
    environment: OwnEnvironment = None,
    columns: Columns = None,
    profile: Profile = None,
    max_turns: MaxTurns = None,
    model: Model = None,
    roles: Roles = None,
    prompts: Prompts = None,
    variants: Variants = None,
    oracle_models: Oracles = None,
    oracle_min: OracleMin = None,
    concurrency: Concurrency = None,
    requests_per_minute: PerMinute = None,
    timeout: Timeout = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    cache: Cache = None,
    dry_run: DryRun = False,
) -> None:
    """Verify tasks and inject faults. Stop after cases.jsonl."""
    from driftsim.cli.running import run_command

    run_command(context.params, with_dialogues=False)
