"""Tools from an OpenAPI document: one for each operation. GET looks, and the rest is risky."""

import re
from collections.abc import Iterator
from typing import Any

from referencing import Registry, Resource
from referencing.exceptions import Unresolvable

from driftsim.core.errors import Rejected
from driftsim.environments.calls.routes import WHOLE_BODY, Route

_METHODS = ("get", "post", "put", "patch", "delete")
_DEEPEST_REFERENCE = 3
"""Schemas refer to each other in circles, and an agent needs no more of them."""
_KEPT = (
    "type", "description", "enum", "const", "default", "examples", "format", "pattern", "minimum", "maximum",
    "minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "required",
)  # fmt: skip


def is_openapi(document: object) -> bool:
    return isinstance(document, dict) and not document.keys().isdisjoint(("openapi", "swagger"))


def _is_a_pattern(text: str) -> bool:
    try:
        return bool(re.compile(text))
    except re.error:
        return False


def _mended(part: Any, name: object = "") -> Any:
    """Without the slips that generators make and servers put up with, or a pattern in another dialect."""
    if not isinstance(part, dict):
        return [_mended(one) for one in part] if isinstance(part, list) else part
    made = {key: _mended(value, key) for key, value in part.items()}
    if name == "responses":
        for code, one in made.items():
            if re.fullmatch(r"\d..|default", str(code)) and isinstance(one, dict) and "$ref" not in one:
                one.setdefault("description", "")
    if isinstance(made.get("required"), bool) and isinstance(made.get("type"), str) and "in" not in made:
        del made["required"]
    if isinstance(made.get("pattern"), str) and not _is_a_pattern(made["pattern"]):
        del made["pattern"]
    return made


def _checked(document: dict[str, Any]) -> dict[str, Any]:
    from openapi_pydantic.v3 import v3_0, v3_1

    if not (version := str(document.get("openapi"))).startswith("3"):
        raise Rejected("this is Swagger 2, and OpenAPI 3 is needed. Convert it first")
    kind = v3_0.OpenAPI if version.startswith("3.0") else v3_1.OpenAPI
    used = {name: _mended(document[name]) for name in ("paths", "components") if name in document}
    read = kind.model_validate(used | {"info": {"title": "", "version": ""}})
    return read.model_dump(mode="json", by_alias=True, exclude_unset=True)


class _Document:
    def __init__(self, document: dict[str, Any]) -> None:
        self.paths: dict[str, Any] = (checked := _checked(document)).get("paths") or {}
        self._resolver = Registry[Any]().with_resource("", Resource.opaque(checked)).resolver()

    def followed(self, part: dict[str, Any]) -> dict[str, Any]:
        try:
            return self._resolver.lookup(part["$ref"]).contents | part if "$ref" in part else part
        except (Unresolvable, TypeError):
            raise Rejected(f"the reference {part['$ref']} is not in this file. Bundle it into one") from None

    def schema(self, given: Any, depth: int = 0) -> dict[str, Any]:
        """As plain JSON Schema, with its references written out and the parts of an `allOf` merged."""
        if not isinstance(given, dict) or (depth := depth + ("$ref" in given)) > _DEEPEST_REFERENCE:
            return {}
        given = self.followed(given)
        made = {name: given[name] for name in _KEPT if name in given}
        made |= {"examples": [given["example"]]} if "example" in given else {}
        made |= {"items": self.schema(given["items"], depth)} if "items" in given else {}
        made |= {"readOnly": True} if given.get("readOnly") else {}
        if choices := given.get("anyOf") or given.get("oneOf"):
            made["anyOf"] = [self.schema(choice, depth) for choice in choices]
        if "properties" in given:
            made["properties"] = {name: self.schema(part, depth) for name, part in given["properties"].items()}
        for part in (self.schema(part, depth) for part in given.get("allOf", ())):
            both = {"properties": part.get("properties", {}) | made.get("properties", {})}
            required = {"required": list(dict.fromkeys([*part.get("required", ()), *made.get("required", ())]))}
            made = part | made | (both | required if both["properties"] or required["required"] else {})
        return made

    def content(self, holder: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        """The media type of a request or a response, JSON first, and its schema."""
        media = self.followed(holder).get("content") or {"": {}}
        kind = min(media, key=lambda name: "json" not in name)
        return kind, self.schema(media[kind].get("schema"))


def _tool(document: _Document, path: str, method: str, operation: dict[str, Any], shared: list[Any]) -> dict[str, Any]:
    listed = map(document.followed, [*shared, *operation.get("parameters", ())])
    parameters = {one["name"]: one for one in listed if one["in"] in ("path", "query")}
    properties = {
        name: document.schema(one.get("schema")) | ({"description": one["description"]} if "description" in one else {})
        for name, one in parameters.items()
    }
    required = [name for name, one in parameters.items() if one.get("required") or one["in"] == "path"]
    kind, body = document.content(operation.get("requestBody", {}))
    fields = {name: part for name, part in body.get("properties", {}).items() if not part.get("readOnly")}
    sent: Any = "none"
    if fields and fields.keys().isdisjoint(parameters):
        sent, properties = "form" if "form" in kind else "fields", properties | fields
        required += [name for name in body.get("required", ()) if name in fields]
    elif kind:
        sent, properties = "whole", properties | {WHOLE_BODY: body}
        required += [WHOLE_BODY] * bool(document.followed(operation["requestBody"]).get("required"))
    succeeded = [response for code, response in operation.get("responses", {}).items() if code.startswith("2")]
    query = tuple(name for name, one in parameters.items() if one["in"] == "query")
    return {
        "name": operation.get("operationId") or f"{method} {path.replace('{', '').replace('}', '').strip('/')}",
        "description": "\n".join(dict.fromkeys(filter(None, map(operation.get, ("summary", "description"))))),
        "parameters": {"type": "object", "properties": properties, "required": required},
        "returns": document.content(succeeded[0])[1] or None if succeeded else None,
        "risky": method != "get",
        "route": Route(method=method.upper(), path=path, query=query, body=sent).model_dump(mode="json"),
    }


def tools_in(given: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Raises `Rejected`, or pydantic's `ValidationError`."""
    document, names = _Document(given), set[str]()
    for path, item in ((path, document.followed(item)) for path, item in document.paths.items()):
        for method in (method for method in _METHODS if method in item):
            tool = _tool(document, path, method, item[method], item.get("parameters", []))
            # FastAPI gives each method of one route the same name.
            names.add(name := f"{method} {tool['name']}" if tool["name"] in names else tool["name"])
            yield tool | {"name": name}
