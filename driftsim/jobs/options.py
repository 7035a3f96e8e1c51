"""The keyword arguments of the public functions."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

from driftsim.scoring.rubric import Scorer

FilePath = str | PathLike[str]
Progress = Callable[[str, int, int], None]
GivenAgent = str | Callable[..., Any]
"""A model, a URL, a function, `file.py:function`, `module:function`, or the name of a scripted reference."""
Agents = GivenAgent | Sequence[GivenAgent]


class JobOptions(TypedDict, total=False):
    fresh: bool
    """Discard the run that the folder holds, and start over. Its cache of model calls is kept."""
    model: str | None
    """The model for every role but the agent. Rules by default."""
    roles: Mapping[str, Mapping[str, Any]]
    """Settings for each role, such as `{"speaker": {"temperature": 0.7}}`."""
    prompts: FilePath | None
    """A folder of Jinja2 files that replace the bundled prompts of the same names."""
    concurrency: int
    requests_per_minute: float | None
    """For each endpoint."""
    timeout: float
    """Seconds for one model call, or one turn of your own agent."""
    max_calls: int | None
    max_cost: float | None
    """In US dollars. Both limits count this job alone, and stop it so that it can be resumed."""
    cache: FilePath | None
    """A cache file to share between runs. By default each run folder has its own."""
    progress: Progress
    """Called with a stage's name, the items that are finished, and their total."""


class RunOptions(JobOptions, total=False):
    seed: int
    """The same seed gives the same cases and episodes."""
    limit: int | None
    """Stop once this many tasks are kept."""
    max_turns: int
    """How many turns an agent has for one request."""
    workers: int
    """How many processes of this machine do the work. With 1, this one does."""
    scheduler: str | None
    """The address of a Dask scheduler, whose workers then do it."""


class PerturbOptions(RunOptions, total=False):
    faults: Sequence[str]
    """Keep only the cases of these faults or families, or `composed` ones."""
    profile: FilePath | None
    """A file of background facts that the user knows in every task."""
    database: FilePath | None
    """A SQLite file or script, a pg_dump file, a folder of them, or `postgresql://...`. It is only read."""
    tools: FilePath | None
    """For tasks that list none: a file of tool schemas, an OpenAPI file or its URL, or an MCP server."""
    environment: object
    """Your own functions as tools: a `ToolEnvironment`, or `file.py:name` or `module:name` for one."""
    columns: Mapping[str, str]
    """The column for each field that has no usual name, such as `{"instruction": "Ticket text"}`."""
    redact: bool
    """In logs of chats, replace each email address, phone number and card number by a stand-in."""
    variants: int
    """How many distinct wordings of each opening a model writes. The bundled suites have three without one."""
    reword_clean: bool
    """Have the clean instruction written in the same voices, so that a new voice is no sign of a fault."""
    per_fault: int
    """The most cases that a task gets for one fault, each on another slot."""
    size: int | None
    """Stop once this many cases are kept."""
    ask_share: float | None
    """The share of cases that need clarification. Cases of the kind that is too common are left out."""
    oracle_models: Sequence[str]
    """Keep only the tasks that enough of these models solve from the clean instruction."""
    oracle_min: int | None
    """How many are enough. More than half by default, which is 2 of 3."""


class DialogueOptions(RunOptions, total=False):
    agent_version: str | None
    """Change it when the agent changes in a way that its file does not show, and a resume is refused."""
    agent_config: FilePath | None
    """For an agent behind a URL: a YAML file that says what to send, and where the reply is."""
    personas: Sequence[FilePath]
    """Built-in names, or the paths of persona files."""
    trials: int
    """Dialogues for each case, persona and agent."""
    system_prompt: str | FilePath | None
    """For a model agent: a file, or the text itself."""
    retry_agent_errors: bool
    """Run again the episodes that ended in an error of the agent's own, as after its provider's outage."""
    rerun_cut_off: bool
    """Run again the episodes that were cut off after a tool of your own may have been called."""


class RubricOptions(TypedDict, total=False):
    scorers: Sequence[str | Scorer]
    """Functions of `(episode, case)`, or `file.py:function`. Each one's mean becomes a metric of its name."""
    weights: Mapping[str, float]
    """For the parts of the reward, and for any scorer that is to count in it."""


class ScoreOptions(JobOptions, RubricOptions, total=False):
    """Only the judge's role is played. The options here are for outside transcripts."""

    tools: FilePath | None
    """The tools' schemas, as for `perturb`, where the log has none."""
    risky: Sequence[str]
    """The tools that change something. By default, all but those whose names say that they look."""
    redact: bool


class EvaluateOptions(PerturbOptions, DialogueOptions, RubricOptions, total=False):
    noise: float
    """The chance that a call to a service times out, is rate-limited or comes back empty."""
    real_tools: str | None
    """Make the agent's calls for real, at this API's base URL or on this MCP server."""
    guard: bool
    """Put a `Guard` before each risky call."""
    risky: Sequence[str]
    """The tools that change something, among those that an agent runs itself."""
