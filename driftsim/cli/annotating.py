"""`driftsim annotate` and `driftsim agreement`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from driftsim.cli import options

app = typer.Typer(help="Draw a blind sample of dialogues, and have people or a model label it.", no_args_is_help=True)

SampleFolder = Annotated[Path, typer.Argument(help="A sample's folder, or the run that holds it.")]


@app.command()
def sample(
    run: Annotated[Path, typer.Argument(help="A run folder.")],
    out: Annotated[Path | None, typer.Option(help="The sample's folder.", show_default="RUN/annotation")] = None,
    size: Annotated[int, typer.Option(min=1, help="At most this many dialogues.")] = 200,
    per_task: Annotated[int, typer.Option(min=1, help="At most this many from one task.")] = 2,
    questions: Annotated[
        list[str] | None,
        typer.Option(
            "--question",
            help="persona, family, natural, understood, decision, or a YAML file. Repeatable.",
            show_default="all five",
        ),
    ] = None,
    wording: Annotated[
        Literal["model", "rules"] | None,
        typer.Option(help="Who worded the user's turns.", show_default="a model, if any did"),
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same sample.")] = 0,
) -> None:
    """Draw a sample, with a spreadsheet and a Label Studio project for it."""
    from driftsim.annotation import store
    from driftsim.cli.console import reporting_errors
    from driftsim.jobs.annotate import make_sample

    out = out or run / store.IN_A_RUN
    with reporting_errors():
        made, key = make_sample(run, out, questions or (), size=size, per_task=per_task, seed=seed, wording=wording)
    fewer = f" That is all there are, with at most {per_task} from a task." if len(made.items) < size else ""
    by = "a model" if key.wording == "model" else "rules"
    what = f"dialogues whose user turns were worded by {by}.{fewer}" if key.wording else "scenarios."
    print(f"Drew {len(made.items):,} {what}")
    print(f"Keep {out / store.KEY_FILE} and the run itself from the raters.")
    print(f"Next: driftsim annotate serve {out}")
    print(f"Or hand out {out / store.FOR_RATERS}, and put each rater's file in {out / store.LABELS}")


@app.command()
def serve(
    folder: SampleFolder, host: options.Host = "127.0.0.1", port: options.Port = 8001, token: options.Token = None
) -> None:
    """Serve the labelling page."""
    from driftsim.cli.console import reporting_errors
    from driftsim.server.hosting import listening, run_server
    from driftsim.server.labelling import labelling_app

    with reporting_errors(), listening(host, port, token) as socket:
        address = "{url}/#token=TOKEN, with your token" if token else "{url}"
        run_server(labelling_app(folder, token), socket, f"Label at {address}\nThen: driftsim agreement {folder}")


@app.command()
def judge(
    folder: SampleFolder,
    model: Annotated[str, typer.Option(help="openai/NAME, anthropic/NAME or a LiteLLM name, then any @URL.")],
    concurrency: Annotated[int, typer.Option(min=1, help="Calls under way at once.")] = 8,
    timeout: Annotated[float, typer.Option(min=0.001, help="Seconds for one call.")] = 300,
    requests_per_minute: options.PerMinute = None,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
) -> None:
    """Add a model as a rater. It is marked as a model in every table."""
    from rich.console import Console

    from driftsim.cli.console import FINISHED_WITH_ERRORS, progress_bars, reporting_errors, stop
    from driftsim.core.background import blocking
    from driftsim.jobs import annotate
    from driftsim.models.pool import Limits

    with reporting_errors(), progress_bars(Console(stderr=True)) as progress:
        limits = Limits(concurrency, requests_per_minute, timeout, max_calls, max_cost)
        outcomes = blocking(annotate.judge(folder, model, limits, progress))
    print("Model-labelled answers:", ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items()))
    if outcomes["failed"]:
        raise stop("Some calls failed. The same command tries them again.", FINISHED_WITH_ERRORS)


def agreement(
    files: Annotated[list[Path], typer.Argument(help="Files of ratings, and any sample's folder that they belong to.")],
    item: Annotated[
        list[str] | None, typer.Option(help="The column that says which item is rated. Repeatable.")
    ] = None,
    rater: Annotated[
        list[str] | None, typer.Option(help="The column that names the rater. Or repeat it, for a wide table's raters.")
    ] = None,
    label: Annotated[str | None, typer.Option(help="The column of labels, or one of a sample's questions.")] = None,
    level: Annotated[
        Literal["nominal", "ordinal", "interval", "ratio"] | None,
        typer.Option(help="For alpha.", show_default="nominal, or ordinal with --order"),
    ] = None,
    order: Annotated[
        list[str] | None, typer.Option(help="Every point of the scale, lowest first: low,mid,high. Or repeat it.")
    ] = None,
    weights: Annotated[Literal["linear", "quadratic"] | None, typer.Option(help="For Cohen's kappa.")] = None,
    key: Annotated[str | None, typer.Option(help="The rater, column or file that has the right answers.")] = None,
    model_raters: Annotated[
        list[str] | None, typer.Option("--model-rater", help="A rater that is a model. Repeatable.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    html: Annotated[Path | None, typer.Option(help="Also write a page to this file.")] = None,
) -> None:
    """Measure how well raters agree: Cohen's and Fleiss' kappa, and Krippendorff's alpha."""
    from rich.console import Console

    from driftsim.cli.console import reporting_errors
    from driftsim.core import writing
    from driftsim.jobs import agreement as job
    from driftsim.reports.agreement import agreement_page, agreement_tables, overview, remarks
    from driftsim.reports.display import plain, render_table

    with reporting_errors():
        if html:
            writing.check_free(html, writing.is_signed)
        points = order[0] if order and len(order) == 1 else order or ()
        found = job.agreement(
            *files,
            item=item or (),
            rater=rater or (),
            label=label,
            level=level,
            order=points,
            weights=weights,
            key=key,
            model_raters=model_raters or (),
        )
        if html:
            with writing.failures_named(html):
                writing.write_signed(html, [agreement_page(found)])
    if as_json:
        print(found.model_dump_json(indent=2))
    for one in () if as_json else found.questions:
        tables = (part for table in agreement_tables(one) for part in (render_table(table), ""))
        Console().print(plain(one.question, "bold underline"), plain("\n".join([*remarks(one), ""])), *tables, sep="\n")
    if found.other_questions and not as_json:
        Console().print(render_table(overview(found)))
