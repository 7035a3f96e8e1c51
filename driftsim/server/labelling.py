"""`driftsim annotate serve`: the labelling page. It never reads the key."""

import asyncio
from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import Response

from driftsim.annotation import store
from driftsim.annotation.store import Label, Sample
from driftsim.core.errors import DriftsimError, InputError
from driftsim.server.auth import RequestCheck
from driftsim.server.hosting import add_error_handlers

MAX_NAME_CHARACTERS = 60
_PAGE = {"/": "labelling.html", "/page/script": "labelling.js", "/page/style": "labelling.css"}
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}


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
    async def get_sample() -> Sample:
        return sample

    @app.get("/api/labels")
    async def get_labels(rater: str) -> list[Label]:
        """The rater's own, so that nobody is swayed by another's."""
        name = _rater(rater)
        return [label for label in await asyncio.to_thread(store.read_labels, folder) if label.rater == name]

    @app.post("/api/labels", status_code=204)
    async def add_label(label: Label) -> None:
        if (
            label.item not in items
            or label.question not in choices
            or label.label not in (None, *choices[label.question])
        ):
            raise InputError("the sample has no such item, question or choice. Reload the page")
        try:
            store.save_label(folder, label.model_copy(update={"rater": _rater(label.rater)}))
        except OSError as error:
            raise DriftsimError(f"the label could not be saved: {error.strerror}") from None

    return app
