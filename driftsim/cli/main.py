"""The `driftsim` command. Jobs are imported when they run, so that `--help` is quick."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="Turn verified tasks into the flawed requests that people really send, and play the sender.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Tasks = Annotated[
    Path | None, typer.Argument(help="A task file. Its format is detected.", show_default="the bundled suite")
]
Out = Annotated[Path, typer.Option(help="The run folder. The same command on it again resumes the run.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same cases and episodes.")]
Limit = Annotated[int | None, typer.Option(min=1, help="Stop once this many tasks are kept.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Discard the run in --out, and start over.")]


def _command(*words: object) -> str:
    return shlex.join(["driftsim", *(str(word) for word in words if word is not None)])


@app.command()
def generate(
    out: Out,
    tasks: Tasks = None,
    agent: Annotated[
        list[str] | None,
        typer.Option(
            help="A scripted reference: careful, reckless, idle or shotgun. Repeatable.",
            show_default="careful, reckless",
        ),
    ] = None,
    persona: Annotated[
        list[str] | None,
        typer.Option(
            help="rational, intuitive, dependent, spontaneous, avoidant, or a persona file. Repeatable.",
            show_default="all five",
        ),
    ] = None,
    trials: Annotated[int, typer.Option(min=1, help="Dialogues for each case, persona and agent.")] = 1,
    limit: Limit = None,
    seed: Seed = 0,
    fresh: Fresh = False,
) -> None:
    """Verify tasks, inject faults, and hold a dialogue for each case."""
    from driftsim.cli.running import run_job
    from driftsim.jobs import generate as jobs
    from driftsim.personas.persona import PERSONAS

    run_job(
        lambda progress: jobs.generate(
            tasks,
            out=out,
            agents=agent or jobs.DEFAULT_AGENTS,
            personas=persona or PERSONAS,
            trials=trials,
            seed=seed,
            limit=limit,
            fresh=fresh,
            progress=progress,
        ),
        _command("generate", tasks, "--agent", "shotgun", "--persona", "avoidant", "--out", f"{out}-shotgun"),
    )


@app.command()
def perturb(out: Out, tasks: Tasks = None, limit: Limit = None, seed: Seed = 0, fresh: Fresh = False) -> None:
    """Verify tasks and inject faults. Stop after cases.jsonl."""
    from driftsim.cli.running import run_job
    from driftsim.jobs import generate as jobs

    same_run = [*(["--seed", seed] if seed else []), *(["--limit", limit] if limit else [])]
    run_job(
        lambda progress: jobs.perturb(tasks, out=out, seed=seed, limit=limit, fresh=fresh, progress=progress),
        _command("generate", tasks, *same_run, "--out", out),
    )
