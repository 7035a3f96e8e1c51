"""One request to a server of the user's, with headers that come from the environment and are never stored."""

import os
import re
from base64 import b64encode
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from driftsim.core.errors import InputError, ProviderError

MAX_BODY_BYTES = 32 * 2**20
AGENT_HEADERS, TOOL_HEADERS = "DRIFTSIM_AGENT_HEADERS", "DRIFTSIM_TOOL_HEADERS"


class Unreachable(ProviderError):
    """No connection was made, so the server has done nothing."""


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str


def is_a_url(address: object) -> bool:
    return bool(re.match(r"(?i)https?://", str(address)))


def without_secrets(url: str) -> str:
    """A login or a key may stand in an address."""
    return re.sub(r"(?s)[?#].*", "", re.sub(r"(?<=://)[^/]*@", "", url))


def headers_from(variable: str) -> dict[str, str]:
    lines = [line.partition(":") for line in os.environ.get(variable, "").splitlines() if line.strip()]
    if not all(colon and re.fullmatch(r"[\w-]+", name.strip()) for name, colon, _ in lines):
        raise InputError(f"{variable} holds one header on each line, such as `Authorization: Bearer KEY`")
    return {name.strip(): value.strip() for name, _, value in lines}


def hidden(text: str, url: str, variable: str) -> str:
    """A server may quote the key that it was sent."""
    parts = urlsplit(url)
    password = unquote(parts.password or "")
    login = b64encode(f"{unquote(parts.username or '')}:{password}".encode()).decode()
    given = " ".join([*headers_from(variable).values(), login, password, *parts.query.split("=")[1:]])
    for secret in re.findall(r"[^\s&]{7,}", given):
        text = text.replace(secret, "[hidden]")
    return text


async def send(method: str, url: str, variable: str, timeout: float, **request: Any) -> Answer:
    """Raises `ProviderError` if no whole answer comes. A redirect is not followed, since the headers would go along."""
    import aiohttp

    headers, name, body = request.pop("headers", {}) | headers_from(variable), without_secrets(url), bytearray()
    try:
        async with aiohttp.request(
            method, url, headers=headers, timeout=aiohttp.ClientTimeout(timeout), allow_redirects=False, **request
        ) as response:
            async for piece in response.content.iter_any():
                body += piece
                if len(body) > MAX_BODY_BYTES:
                    raise ProviderError(f"{name}: the response is over the limit of {MAX_BODY_BYTES // 2**20} MB")
            return Answer(response.status, response.headers, body.decode("utf-8-sig", "replace"))
    except TimeoutError:
        raise ProviderError(f"{name} did not answer in {timeout:g} seconds") from None
    except aiohttp.ClientConnectorError as error:
        raise Unreachable(f"{name} cannot be reached: {error.os_error}") from None
    except ValueError as error:
        raise InputError(f"{name}: no request can be made: {hidden(str(error), url, variable)}") from None
    except aiohttp.ClientError as error:
        raise ProviderError(f"{name} broke off: {type(error).__name__}") from None
