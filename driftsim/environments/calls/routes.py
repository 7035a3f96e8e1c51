"""Where a tool's arguments go in an HTTP request, both ways."""

import re
from collections.abc import Mapping
from typing import Any, Literal
from urllib.parse import quote, unquote

from pydantic import BaseModel

WHOLE_BODY = "body"
"""The argument for a body that is no object, or whose fields share a name with a parameter."""

_PARAMETER = re.compile(r"\{([^{}/]+)\}")


def _as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _pairs(fields: Mapping[str, Any]) -> list[tuple[str, str]]:
    listed = ((name, value if isinstance(value, list) else [value]) for name, value in fields.items())
    return [(name, _as_text(item)) for name, items in listed for item in items if item is not None]


class Route(BaseModel):
    method: str
    path: str
    query: tuple[str, ...] = ()
    body: Literal["none", "fields", "form", "whole"] = "none"

    def request(self, arguments: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        """The path, and the rest as aiohttp takes it. Raises `ValueError` for what would name another path."""
        inside = {name: _as_text(arguments[name]) for name in _PARAMETER.findall(self.path)}
        if any(not text.strip(".") for text in inside.values()):
            raise ValueError(f"{', '.join(inside)} cannot be blank, or only dots")
        rest = {name: value for name, value in arguments.items() if name not in (*inside, *self.query)}
        bodies = {"fields": {"json": rest}, "form": {"data": _pairs(rest)}, "whole": {"json": rest.get(WHOLE_BODY)}}
        query = _pairs({name: value for name, value in arguments.items() if name in self.query})
        path = _PARAMETER.sub(lambda found: quote(inside[found[1]], safe=""), self.path)
        return path, {"params": query, **bodies.get(self.body, {})}  # type: ignore[dict-item]

    def in_path(self, method: str, path: str) -> dict[str, str] | None:
        """The arguments that a request's path holds. None if it is for another route."""
        fixed = map(re.escape, _PARAMETER.split(self.path.rstrip("/"))[::2])
        if method != self.method or not (found := re.fullmatch("([^/]+)".join(fixed) + "/?", path)):
            return None
        return dict(zip(_PARAMETER.findall(self.path), map(unquote, found.groups()), strict=True))
