"""Making an agent's call for real, on the server that the user has named for it."""

from driftsim.core import remote
from driftsim.core.errors import InputError
from driftsim.core.records import Call
from driftsim.environments.calls.tools import Tool
from driftsim.environments.service import mcp_client

MAX_RESULT_CHARACTERS = 20_000


async def _over_http(address: str, tool: Tool, call: Call, timeout: float) -> str:
    assert tool.route
    if not remote.is_a_url(address):
        raise InputError(f"--real-tools: {tool.name} is from an OpenAPI file, so give the API's base URL")
    try:
        path, request = tool.route.request(call.arguments)
    except ValueError as error:
        return f"Error: 400 Bad Request. {error}"
    base, mark, query = address.partition("?")
    url = f"{base.rstrip('/')}{path}{mark}{query}"
    status, _, text = await remote.send(tool.route.method, url, remote.TOOL_HEADERS, timeout, **request)
    return text or "Done." if status < 300 else f"Error: {status}. {text}"


async def real_result(address: str, tool: Tool, call: Call, timeout: float) -> str:
    """A server that refuses a call is for the agent to deal with. One that does not answer is a `ProviderError`."""
    if tool.route:
        text = await _over_http(address, tool, call, timeout)
    else:
        named = Call(tool=tool.served_as or tool.name, arguments=call.arguments)
        text = await mcp_client.call_tool(address, named, timeout)
    return remote.hidden(text, address, remote.TOOL_HEADERS)[:MAX_RESULT_CHARACTERS]
