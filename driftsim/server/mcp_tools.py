"""`driftsim mcp`: dialogues over MCP."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from driftsim.core.errors import DriftsimError, InputError
from driftsim.server.auth import MAX_BODY_BYTES
from driftsim.server.sessions import Finished, Returned, Said, Sessions, Started

try:
    from mcp.server import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
except ImportError:  # The names in mcp 1, to which crewai holds its users.
    from mcp.server.fastmcp import FastMCP as MCPServer  # type: ignore
    from mcp.server.fastmcp.exceptions import ToolError  # type: ignore

_INSTRUCTIONS = (
    "You serve a user. Call start_dialogue for their request and your tools. Use those tools through call_tool, and "
    "speak to the user through say. When the user is done, or you are, call finish_dialogue."
)


@contextmanager
def _readable_errors(*given: object) -> Iterator[None]:
    try:
        if len(str(given)) > MAX_BODY_BYTES:
            raise InputError(f"the turn is over the limit of {MAX_BODY_BYTES // 2**20} MB")
        yield
    except DriftsimError as error:
        raise ToolError(str(error)) from None


def mcp_server(sessions: Sessions) -> MCPServer:
    server = MCPServer("driftsim", instructions=_INSTRUCTIONS, log_level="WARNING")

    @server.tool()
    async def list_cases(offset: int = 0, limit: int = 50) -> dict[str, Any]:
        """List the ids of the cases, and the personas."""
        return {
            "total": len(sessions.cases),
            "cases": list(sessions.cases)[offset : offset + limit],
            "personas": list(sessions.personas),
        }

    @server.tool()
    async def start_dialogue(case: str | None = None, persona: str | None = None, seed: int | None = None) -> Started:
        """Get a user's request, and the tools for it. With no case given, it is the next one."""
        with _readable_errors():
            return sessions.start(case, persona, seed)

    @server.tool()
    async def call_tool(dialogue_id: str, name: str, arguments: dict[str, Any] | None = None) -> Returned:
        """Call one of the dialogue's tools."""
        with _readable_errors(name, arguments):
            return await sessions.call(dialogue_id, name, arguments or {})

    @server.tool()
    async def say(dialogue_id: str, text: str) -> Said:
        """Say something to the user, such as a question or your final answer, and get their reply."""
        with _readable_errors(text):
            return await sessions.say(dialogue_id, text)

    @server.tool()
    async def finish_dialogue(dialogue_id: str) -> Finished:
        """End the dialogue, and get its grade."""
        with _readable_errors():
            return await sessions.finish(dialogue_id)

    return server
