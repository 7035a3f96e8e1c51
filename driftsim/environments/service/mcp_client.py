"""A user's MCP server: an address, or `mcp:` and the command that starts it."""

import asyncio
import os
import shlex
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Any

from driftsim.core import remote
from driftsim.core.errors import InputError, ProviderError
from driftsim.core.messages import content_of
from driftsim.core.records import Call

if TYPE_CHECKING:
    from mcp import ClientSession

COMMAND = "mcp:"
_MOST_PAGES = 100


def is_a_server(address: object) -> bool:
    return remote.is_a_url(address) or str(address).startswith(COMMAND)


@asynccontextmanager
async def _session(address: str, timeout: float) -> AsyncIterator["ClientSession"]:
    from mcp import ClientSession, StdioServerParameters, stdio_client
    from mcp.client.streamable_http import streamable_http_client
    from mcp.shared._httpx_utils import create_mcp_http_client

    try:
        async with asyncio.timeout(timeout), AsyncExitStack() as stack:
            transport: Any
            if remote.is_a_url(address):
                client = create_mcp_http_client(remote.headers_from(remote.TOOL_HEADERS))
                transport = streamable_http_client(address, http_client=await stack.enter_async_context(client))
            else:
                program, *arguments = shlex.split(address.removeprefix(COMMAND))
                server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
                transport = stdio_client(server, stack.enter_context(open(os.devnull, "w")))  # noqa: PTH123, SIM115
            read, write, *_ = await stack.enter_async_context(transport)
            session = await stack.enter_async_context(ClientSession(read, write))
            await session.initialize()
            yield session
    except Exception as error:
        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        said = remote.hidden(f"{type(cause).__name__}: {cause}", address, remote.TOOL_HEADERS)
        raise ProviderError(f"{remote.without_secrets(address)} does not answer as an MCP server: {said}") from None


async def listed_tools(address: str, timeout: float) -> list[dict[str, Any]]:
    """A tool's own hint says whether it only looks. Without one, its name does."""
    from mcp.types import PaginatedRequestParams

    tools, cursor = list[dict[str, Any]](), None
    try:
        async with _session(address, timeout) as session:
            for _ in range(_MOST_PAGES):
                listed = await session.list_tools(params=PaginatedRequestParams(cursor=cursor))
                page = listed.model_dump(by_alias=True, exclude_none=True)
                tools += page["tools"]
                if not (cursor := page.get("nextCursor")):
                    break
    except ProviderError as error:
        raise InputError(str(error)) from None
    for tool in tools:
        hints = tool.get("annotations", {})
        risky = not hints["readOnlyHint"] if "readOnlyHint" in hints else hints.get("destructiveHint") or None
        tool |= {"risky": risky, "returns": tool.get("outputSchema"), "served_as": tool["name"]}
    return tools


async def call_tool(address: str, call: Call, timeout: float) -> str:
    async with _session(address, timeout) as session:
        result = (await session.call_tool(call.tool, call.arguments)).model_dump(by_alias=True)
    return f"{'Error: ' * bool(result.get('isError'))}{content_of(result) or 'Done.'}"
