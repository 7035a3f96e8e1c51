"""`driftsim annotate serve`: the labelling page. It never reads the key."""

import asyncio
from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import Response

from driftsim.annotation import store
from driftsim.annotation.store import Label
from driftsim.core.errors import DriftsimError, InputError
from driftsim.server.auth import RequestCheck, error_response
from driftsim.server.hosting import add_error_handlers

MAX_NAME_CHARACTERS = 60
_PAGE = {
    "/": "labelling.html",
    "/page/saving": "saving.js",
    "/page/script": "labelling.js",
    "/page/style": "labelling.css",
}
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}


class _Answer(Label):
    undoes: str | None = None
    """For an undo, the label that it takes back. It is refused if another has been given since."""


def _rater(name: str) -> str:
    """One person, however they type their name today."""
    name = " ".join(name.casefold().split())
    if (
        not 0 < len(name) <= MAX_NAME_CHARACTERS
        or not name.isprintable()
        or name.startswith((store.MODEL.strip(), store.KEY))
    ):
        raise InputError(f"a name has 1 to {MAX_NAME_CHARACTERS} characters, and is neither a model's nor the key's")
    return name


def labelling_app(path: Path, token: str | None) -> FastAPI:
    folder, sample = store.read_sample(path)
    items, choices = (
        {item.id for item in sample.items},
        {question.name: question.choices for question in sample.questions},
    )
    store.read_labels(folder)
    app = FastAPI(openapi_url=None)
    app.add_middleware(RequestCheck, token=token, is_open=_PAGE.__contains__)
    add_error_handlers(app)

    def serve_file(route: str, name: str) -> None:
        headers = {"Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'"}
        content = (files(__package__) / name).read_bytes()
        app.get(route)(lambda: Response(content, media_type=_TYPES[Path(name).suffix], headers=headers))

    for route, name in _PAGE.items():
        serve_file(route, name)

    @app.get("/api/sample")
    async def get_sample() -> dict[str, object]:
        """JavaScript sorts an object's keys that are numbers, so the choices' order is given apart."""
        return sample.model_dump() | {"order": {name: list(labels) for name, labels in choices.items()}}

    @app.get("/api/labels")
    async def get_labels(rater: str) -> list[Label]:
        """The rater's own, so that nobody is swayed by another's."""
        name = _rater(rater)
        return [label for label in await asyncio.to_thread(store.read_labels, folder) if label.rater == name]

    @app.post("/api/labels", status_code=204)
    async def add_label(label: _Answer) -> Response:
        if (
            label.item not in items
            or label.question not in choices
            or label.label not in (None, *choices[label.question])
        ):
            raise InputError("the sample has no such item, question or choice. Reload the page")
        given = Label(rater=_rater(label.rater), item=label.item, question=label.question, label=label.label)
        if label.undoes is not None:
            same = (one for one in store.read_labels(folder) if one.model_copy(update={"label": given.label}) == given)
            if next((one.label for one in same), None) not in (label.undoes, label.label):
                return error_response(409, "that label has been changed since, so it was not undone")
        try:
            store.save_label(folder, given)
        except OSError as error:
            raise DriftsimError(f"the label could not be saved: {error.strerror}") from None
        return Response(status_code=204)

    return app
