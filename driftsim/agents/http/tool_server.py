"""The address at which an agent calls a dialogue's tools: by name, by their OpenAPI routes, or over MCP."""

import asyncio
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from aiohttp import web

from driftsim.agents.base import Start
from driftsim.core.errors import InputError
from driftsim.core.files import parse_json
from driftsim.core.messages import is_an_error
from driftsim.core.yaml_text import Unquoted, typed
from driftsim.environments.calls.backend import CallBackend
from driftsim.environments.calls.routes import WHOLE_BODY
from driftsim.environments.calls.tools import Tool
from driftsim.environments.registry import backend_of

Tools = list[dict[str, Any]]

_MCP_VERSION = "2025-06-18"


def _response(result: str) -> web.Response:
    said = re.match(r"Error: (4\d\d|5\d\d)\b", result)
    status = int(said[1]) if said else 400 if is_an_error(result) else 200
    kind = "text/plain" if parse_json(result, 1).problem else "application/json"
    return web.Response(text=result, status=status, content_type=kind)


def _from_text(texts: list[str], schema: dict[str, Any]) -> Any:
    """A path, a query and a form hold only text."""
    if schema.get("type") == "array":
        return [_from_text([text], schema.get("items", {})) for text in texts]
    return typed(Unquoted(texts[-1])) if schema.get("type") in ("integer", "number", "boolean") else texts[-1]


async def _arguments(request: web.Request, tool: Tool, in_path: dict[str, str]) -> Any:
    assert tool.route
    form = await request.post() if tool.route.body == "form" else {}
    texts: dict[str, list[str]] = {}
    for name, text in (*in_path.items(), *request.query.items(), *form.items()):
        texts.setdefault(name, []).append(str(text))
    arguments = {name: _from_text(given, tool.schema_at([name])) for name, given in texts.items()}
    if tool.route.body not in ("fields", "whole") or not (text := await request.text()):
        return arguments
    body = parse_json(text, 1).data
    if tool.route.body == "whole":
        return arguments | {WHOLE_BODY: body}
    return arguments | body if isinstance(body, dict) else text


async def _over_mcp(message: Any, episode: Start, tools: Tools) -> web.Response:
    """The SDK's server holds one fixed list of tools, and here each dialogue has its own."""
    if not isinstance(message, dict) or "id" not in message:
        return web.Response(status=202)
    method, given, answer = message.get("method"), message.get("params") or {}, {"jsonrpc": "2.0", "id": message["id"]}
    result: dict[str, Any] = {}
    if method == "initialize":
        about = {"name": "driftsim", "version": "1"}
        result = {"protocolVersion": _MCP_VERSION, "capabilities": {"tools": {}}, "serverInfo": about}
    elif method == "tools/list":
        functions = [tool["function"] for tool in tools]
        result = {"tools": [{**f, "inputSchema": f["parameters"]} for f in functions]}
    elif method == "tools/call":
        text = await episode.call(str(given.get("name")), json.dumps(given.get("arguments") or {}))
        result = {"content": [{"type": "text", "text": text}], "isError": is_an_error(text)}
    elif method != "ping":
        return web.json_response(answer | {"error": {"code": -32601, "message": "Method not found"}})
    return web.json_response(answer | {"result": result})


class ToolServer:
    def __init__(self, host: str) -> None:
        self._open: dict[str, tuple[Start, Tools]] = {}
        self.url = asyncio.ensure_future(self._start(host))

    async def _start(self, host: str) -> str:
        await (runner := web.ServerRunner(web.Server(self._answer, access_log=None))).setup()
        try:
            await web.TCPSite(runner, host, 0).start()
        except OSError as error:
            raise InputError(f"tool_host: cannot listen on {host}: {error.strerror}") from None
        return f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}"

    @contextmanager
    def serving(self, token: str, episode: Start, tools: Tools) -> Iterator[None]:
        """The token is the address's secret part. It works only while the agent has the turn."""
        self._open[token] = episode, tools
        try:
            yield
        finally:
            del self._open[token]

    async def _answer(self, request: Any) -> web.StreamResponse:
        token, _, path = request.rel_url.raw_path[1:].partition("/")
        if token not in self._open:
            return _response("Error: 404 Not Found. No dialogue is waiting for its agent at this address")
        episode, tools = self._open[token]
        backend = backend_of(episode.case.task)
        routed = [tool for tool in backend.service.tools if tool.route] if isinstance(backend, CallBackend) else []
        for tool in sorted(routed, key=lambda tool: str(tool.route).count("{")):  # /orders/new before /orders/{id}.
            if tool.route and (in_path := tool.route.in_path(request.method, f"/{path}")) is not None:
                return _response(await episode.call(tool.name, await _arguments(request, tool, in_path)))
        if request.method != "POST":
            is_the_list = request.method == "GET" and not path
            return web.json_response(tools) if is_the_list else _response("Error: 405. Call a tool with POST")
        if path.rstrip("/") == "mcp":
            return await _over_mcp(parse_json(await request.text(), 1).data, episode, tools)
        return _response(await episode.call(path, await request.text()))


@cache
def _server_for(host: str, process: int) -> ToolServer:
    return ToolServer(host)


def tool_server(host: str) -> ToolServer:
    """One for all of this process's dialogues."""
    return _server_for(host, os.getpid())
