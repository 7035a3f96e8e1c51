"""The rows of labelling tools' exports, flattened to one for each rater and item."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from driftsim.core.seeds import digest
from driftsim.core.workbooks import Records

Row = dict[str, Any]

VALUE_KEYS = ("choices", "rating", "number", "taxonomy")
_QUALTRICS_OWN = (
    *("StartDate", "EndDate", "Status", "IPAddress", "Progress", "Duration (in seconds)", "Finished", "RecordedDate"),
    *("RecipientLastName", "RecipientFirstName", "RecipientEmail", "ExternalReference", "ExternalDataReference"),
    *("LocationLatitude", "LocationLongitude", "DistributionChannel", "UserLanguage"),
)


def label_studio(task: Row) -> Iterator[Row]:
    for annotation in (one for one in task["annotations"] if not one.get("was_cancelled")):
        results = [r for r in annotation.get("result") or () if "start" not in r.get("value", {})]
        answers = {r["from_name"]: r["value"] for r in results if not r.get("value", {}).keys().isdisjoint(VALUE_KEYS)}
        whose = {"annotator": annotation.get("completed_by"), "annotation_id": annotation.get("id")}
        yield task["data"] | answers | {"id": task.get("id")} | whose


def prodigy(row: Row) -> Iterator[Row]:
    # Without options, the question is whether the task's own label fits, and `answer` is the reply.
    field = "accept" if "accept" in row else "answer"
    yield row | {field: None if row.get("answer") == "ignore" else row.get(field)}


def _argilla_responses(row: Row) -> Iterator[tuple[str, list[Row]]]:
    """By question. Argilla has three ways to write them."""
    for name, value in (row["responses"] if isinstance(row.get("responses"), dict) else row).items():
        if name.endswith(".responses") and f"{name}.users" in row and value:
            statuses = row.get(f"{name}.status") or [None] * len(value)
            found = zip(value, row[f"{name}.users"], statuses, strict=True)
            yield name.removesuffix(".responses"), [{"value": v, "user_id": u, "status": s} for v, u, s in found]
        elif isinstance(value, list) and value and isinstance(value[0], dict) and {"user_id", "value"} <= {*value[0]}:
            yield name, value


def is_from_argilla(row: Row) -> bool:
    return any(name.endswith(".responses.users") for name in row) or any(_argilla_responses(row))


def argilla(row: Row) -> Iterator[Row]:
    """Drafts, discarded responses and models' suggestions are no labels."""
    answers = defaultdict[str, Row](dict)
    for question, responses in _argilla_responses(row):
        for one in (one for one in responses if one.get("status") in (None, "submitted")):
            answers[one["user_id"]][question] = one["value"]
    fields = row["fields"] if isinstance(row.get("fields"), dict) else row
    ids = {"item": fields.get("item"), "id": row.get("id", row.get("external_id"))}
    ids["id"] = digest(row) if ids["id"] is None else ids["id"]  # A record holds all of its responses.
    for user, given in answers.items():
        yield {name: one for name, one in ids.items() if one is not None} | {"annotator": user} | given


def dotted(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict):
        yield name, value
        return
    for key, inner in value.items():
        yield from dotted(f"{name}.{key}", inner)


def qualtrics(header: list[str], rows: Records) -> tuple[list[str], Records]:
    """Without its further header rows, its previews, and its columns about the response."""
    who = header.index("ResponseId")
    kept = [at for at, heading in enumerate(header) if heading not in _QUALTRICS_OWN]
    padded = ((line, cells + [""] * len(header)) for line, cells in rows if "Survey Preview" not in cells)
    responses = [(line, cells) for line, cells in padded if not cells[who].startswith(("Response ID", '{"ImportId"'))]
    return [header[at] for at in kept], [(line, [cells[at] for at in kept]) for line, cells in responses]


def plain(row: Row) -> Iterator[Row]:
    """Labels may be in a mapping by rater, or in a list beside a list of the raters."""
    if (inner := next((row[n] for n in ("labels", "ratings") if isinstance(row.get(n), dict)), None)) is not None:
        yield {name: value for name, value in row.items() if value is not inner} | inner
        return
    names = ("raters", "annotators", "workers", "users", "rater", "annotator")
    if not (who := next((name for name in names if isinstance(row.get(name), list)), None)):
        yield row
        return
    lists = {name: value for name, value in row.items() if isinstance(value, list) and len(value) == len(row[who])}
    for at in range(len(row[who])):
        one = row | {name: value[at] for name, value in lists.items()}
        yield {("annotator" if name == who else name): value for name, value in one.items()}
