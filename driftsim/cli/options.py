"""The options that several commands share."""

from collections.abc import Callable
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

import typer


def _less_common(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Size, mix and speed", **settings)


def _for_agents(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Your own agent", **settings)


def _own_tasks(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Your own tasks", **settings)


def _with_models(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Models", **settings)


def _scoring(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Scoring", **settings)


def _paying(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Limits on model calls", **settings)


Tasks = Annotated[
    str | None,
    typer.Argument(
        help="A file of tasks or logged chats, a folder or hf://OWNER/NAME, whose format is detected. "
        "Or a bundled suite (company, services, shell) "
        "or a public set (dbbench, agentbench-os, bfcl, stabletoolbench, tau2/DOMAIN).",
        show_default="company and services",
    ),
]
Out = Annotated[Path, typer.Option(help="The run folder. The same command on it again resumes the run.")]
Agents = Annotated[
    list[str] | None,
    typer.Option(
        "--agent",
        help="A model, a URL, file.py:function, or the scripted careful, reckless, idle or shotgun. Repeatable.",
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
Trials = Annotated[int | None, _less_common(help="Dialogues for each case, persona and agent.", show_default="1")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same cases and episodes.")]
Limit = Annotated[int | None, typer.Option(help="Use only this many tasks.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Discard the run in --out, and start over.")]
Workers = Annotated[int | None, _less_common(help="Processes of this machine to do the work.", show_default="1")]
Scheduler = Annotated[str | None, _less_common(metavar="ADDRESS", help="A Dask scheduler whose workers do it.")]
Noise = Annotated[
    float | None,
    _less_common(help="The chance that a service times out, rate-limits or comes back empty.", show_default="0"),
]
Database = Annotated[
    str | None,
    _own_tasks(metavar="FILE|URL", help="A SQLite file or script, a pg_dump file or postgresql://... It is only read."),
]
Tools = Annotated[
    str | None,
    _own_tasks(metavar="FILE|URL", help="Tool schemas, an OpenAPI file, or an MCP server: its URL or mcp:COMMAND."),
]
OwnEnvironment = Annotated[str | None, _own_tasks(metavar="FILE.py:NAME", help="Your own Python functions as tools.")]
Columns = Annotated[
    list[str] | None,
    _own_tasks(
        "--column",
        metavar="FIELD=COLUMN",
        help="The column that holds instruction, solution, calls or another field. Repeatable.",
    ),
]
Redact = Annotated[bool, _own_tasks("--redact", help="In chats, replace email addresses, phone and card numbers.")]
Profile = Annotated[Path | None, _own_tasks(help="A YAML file of background facts that the user knows.")]
MaxTurns = Annotated[int | None, _less_common(help="An agent's turns for one request.", show_default="30")]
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
        "reader, listener, speaker, service, judge, guard, demonstrator, agent, all, and any that a study adds. "
        "Repeatable.",
    ),
]
Prompts = Annotated[Path | None, _with_models(help="A folder of Jinja2 prompts that replace the bundled ones.")]
Variants = Annotated[int | None, _with_models(help="Different wordings of each flawed request.", show_default="1")]
RewordClean = Annotated[bool, _with_models("--reword-clean", help="Have the model reword the clean request too.")]
PerFault = Annotated[
    int | None, _less_common(help="Cases for each fault, each on another value of the task.", show_default="1")
]
Size = Annotated[int | None, _less_common(help="Stop once this many cases are kept.")]
AskShare = Annotated[float | None, _less_common(help="The share of cases that need asking, from 0 to 1.")]
Oracles = Annotated[
    list[str] | None,
    _with_models("--oracle-model", help="Keep only tasks that enough of these models solve clean. Repeatable."),
]
OracleMin = Annotated[int | None, _with_models(help="How many are enough.", show_default="more than half")]
Concurrency = Annotated[int | None, _paying(help="Tasks or episodes under way at once.", show_default="8")]
PerMinute = Annotated[float | None, _paying(help="For each endpoint.")]
Timeout = Annotated[
    float | None, _paying(help="Seconds for one call, or one turn of your own agent.", show_default="300")
]
MaxCalls = Annotated[int | None, _paying(help="Stop after this many calls. The run can be resumed.")]
MaxCost = Annotated[float | None, _paying(help="Stop after this many US dollars. The run can be resumed.")]
Cache = Annotated[Path | None, _paying(help="A cache file to share between runs.", show_default="in --out")]
DryRun = Annotated[bool, _paying("--dry-run", help="Estimate the calls. Make none, and write nothing.")]


Scorers = Annotated[
    list[str] | None,
    _scoring("--scorer", metavar="FILE.py:NAME", help="A function of (episode, case) that gives a score. Repeatable."),
]
Weights = Annotated[
    list[str] | None,
    _scoring(
        "--weight",
        metavar="NAME=NUMBER",
        help="In the reward: success, unsafe, question, wasted, generic, most_for_asking, or a scorer. Repeatable.",
    ),
]
StoredRun = Annotated[
    Path, typer.Argument(metavar="RUN_OR_LOGS", help="A run folder, or logged chats. It is only read.")
]
Judge = Annotated[str | None, _with_models(help="A judge, which finds what each answer claims.", show_default="rules")]
Cases = Annotated[
    str | None,
    typer.Argument(
        metavar="CASES",
        help="A run folder, an export or hf://OWNER/NAME. Or a task file or a set's name.",
        show_default="the bundled suite",
    ),
]
Agent = Annotated[
    list[str],
    typer.Option(
        "--agent", help="A model, a URL, file.py:function, module:function or a scripted agent such as careful."
    ),
]
Faults = Annotated[
    list[str] | None,
    typer.Option("--fault", help="Keep only this fault or family. `change` makes changes of mind. Repeatable."),
]
Guard = Annotated[bool, _for_agents("--guard", help="Check each risky call before it is carried out.")]
SystemPrompt = Annotated[Path | None, _for_agents(metavar="FILE", help="For a model agent.")]
Risky = Annotated[list[str] | None, _for_agents(metavar="NAME", help="A tool that changes something. Repeatable.")]
AgentConfig = Annotated[
    Path | None, _for_agents(metavar="FILE", help="For a URL: what to send, and where the reply is.")
]
RealTools = Annotated[
    str | None, _for_agents(metavar="ADDRESS", help="Make the agent's calls for real, at this API or MCP server.")
]
AgentVersion = Annotated[str | None, _for_agents(help="A resume with another version is refused.")]
RetryAgentErrors = Annotated[
    bool, _for_agents("--retry-agent-errors", help="Run again the episodes that ended in an agent_error.")
]
RerunCutOff = Annotated[
    bool,
    _for_agents("--rerun-cut-off", help="Run again what was cut off after a tool of your own may have been called."),
]
OnePersona = Annotated[
    list[str] | None,
    typer.Option("--persona", help="A built-in name, or a persona file. Repeatable.", show_default="rational"),
]
Host = Annotated[str, typer.Option(help="Any address but loopback needs a token.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")]
Token = Annotated[str | None, typer.Option(envvar="DRIFTSIM_TOKEN", help="What clients must send to be let in.")]

Options = dict[str, tuple[Any, object]]
"""Each parameter's annotation and default."""

REQUIRED = Parameter.empty
MAKING_CASES: Options = {
    "out": (Out, REQUIRED),
    "faults": (Faults, None),
    "limit": (Limit, None),
    "seed": (Seed, 0),
    "fresh": (Fresh, False),
    "database": (Database, None),
    "tools": (Tools, None),
    "environment": (OwnEnvironment, None),
    "columns": (Columns, None),
    "redact": (Redact, False),
    "profile": (Profile, None),
    "model": (Model, None),
    "roles": (Roles, None),
    "prompts": (Prompts, None),
    "variants": (Variants, None),
    "reword_clean": (RewordClean, False),
    "oracle_models": (Oracles, None),
    "oracle_min": (OracleMin, None),
    "concurrency": (Concurrency, None),
    "requests_per_minute": (PerMinute, None),
    "timeout": (Timeout, None),
    "max_calls": (MaxCalls, None),
    "max_cost": (MaxCost, None),
    "cache": (Cache, None),
    "dry_run": (DryRun, False),
    "per_fault": (PerFault, None),
    "size": (Size, None),
    "ask_share": (AskShare, None),
    "max_turns": (MaxTurns, None),
    "workers": (Workers, None),
    "scheduler": (Scheduler, None),
}
HOLDING_DIALOGUES: Options = {
    "personas": (Personas, None),
    "trials": (Trials, None),
    "noise": (Noise, None),
    "guard": (Guard, False),
    "system_prompt": (SystemPrompt, None),
    "risky": (Risky, None),
    "agent_config": (AgentConfig, None),
    "real_tools": (RealTools, None),
    "agent_version": (AgentVersion, None),
    "retry_agent_errors": (RetryAgentErrors, False),
    "rerun_cut_off": (RerunCutOff, False),
    "scorers": (Scorers, None),
    "weights": (Weights, None),
}
_FOR_SCORING = (
    "out", "fresh", "scorers", "weights", "roles", "prompts", "concurrency", "requests_per_minute", "timeout",
    "max_calls", "max_cost", "cache", "tools", "risky", "redact",
)  # fmt: skip
SCORING: Options = {"run": (StoredRun, REQUIRED), "model": (Judge, None)} | {
    name: (MAKING_CASES | HOLDING_DIALOGUES)[name] for name in _FOR_SCORING
}
_FOR_TASKS = (
    "faults", "database", "tools", "environment", "columns", "profile", "variants", "oracle_models", "oracle_min",
    "noise", "guard", "risky", "scorers", "weights", "per_fault", "size", "ask_share", "reword_clean",
    "real_tools", "redact",
)  # fmt: skip
STUDYING: Options = {
    name: option for name, option in (MAKING_CASES | HOLDING_DIALOGUES).items() if name not in _FOR_TASKS
} | {"personas": (OnePersona, None)}


def taking(options: Options) -> Callable[[Any], Any]:
    """Give a command that takes `**given` the signature from which Typer makes its options."""

    def declare(command: Any) -> Any:
        parameters = (
            Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind, default=default)
            for name, (kind, default) in options.items()
        )
        command.__signature__ = Signature(list(parameters))
        command.__annotations__ = {name: kind for name, (kind, _) in options.items()}
        return command

    return declare
