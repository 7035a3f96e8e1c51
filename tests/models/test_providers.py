"""Each provider's real SDK, against a stand-in server."""

import asyncio
import subprocess
import sys

import pytest
from pydantic import BaseModel, ConfigDict

from driftsim import InputError, ProviderError, RunStopped
from driftsim.core import messages
from driftsim.core.background import blocking
from driftsim.core.errors import AccessDenied, ContextOverflow, UnusableOutput
from driftsim.environments.base import function_schema
from driftsim.models import endpoint
from driftsim.models.model import Model
from driftsim.models.pool import Limits, Pool
from driftsim.models.prices import cost_of
from driftsim.models.prompts import Prompts
from driftsim.models.protocol import ModelName, Request, Response, redacted
from driftsim.models.settings import RoleSettings
from tests.stand_in import Answer

HELLO = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello"}]


class City(BaseModel):
    model_config = ConfigDict(extra="forbid")
    city: str


@pytest.fixture
def connect(stand_in):
    pools = []

    def connect(provider="openai", limits=None, **settings):
        pools.append(Pool(limits or Limits(), notify=lambda notice: None))
        provider, settings = (
            ("openai", settings | {"api": provider}) if provider == "responses" else (provider, settings)
        )
        return Model(
            "speaker", ModelName.parse(stand_in.name(provider)), RoleSettings(**settings), Prompts(), pools[-1]
        )

    yield connect
    for pool in pools:
        blocking(pool.close())


@pytest.fixture(params=["openai", "responses", "anthropic", "litellm"])
def provider(request):
    return request.param


def ask(model):
    return blocking(model.text(HELLO, draw=0))


def ask_at_once(model, count):
    async def many():
        return await asyncio.gather(*(model.text(HELLO, draw=n) for n in range(count)), return_exceptions=True)

    return asyncio.run(many())


def test_text_structured_output_and_tool_calls(stand_in, connect, provider):
    model = connect(provider)
    stand_in.script = ["<think>hm</think>Hi", '```json\n{"city": "Oslo"}\n```', Answer(calls=[("go", '{"to": "Ely"}')])]
    assert ask(model) == "Hi"
    assert blocking(model.structured(HELLO, City, draw=0)) == City(city="Oslo")
    history = [
        *HELLO,
        messages.call_message("go", "{broken", "1"),
        {"role": "tool", "tool_call_id": "1", "content": "Error"},
    ]
    response = blocking(model.respond(history, tools=[function_schema("go", "Go.", to="Where.")], draw=0))
    assert [call["function"] for call in response.message["tool_calls"]] == [
        {"name": "go", "arguments": '{"to": "Ely"}'}
    ]
    assert (response.text, response.input_tokens, response.output_tokens) == ("", 150, 10)
    assert '"city"' in str(stand_in.requests[1]).replace("'", '"')


def test_settings_are_sent_only_when_they_are_set(stand_in, connect, provider):
    ask(connect(provider))
    ask(connect(provider, temperature=0.2, max_tokens=7, top_p=0.5))
    plain, tuned = stand_in.requests
    assert "temperature" not in plain
    assert (tuned["temperature"], tuned["top_p"]) == (0.2, 0.5)
    assert (
        tuned[{"anthropic": "max_tokens", "responses": "max_output_tokens"}.get(provider, "max_completion_tokens")] == 7
    )


def test_429s_500s_and_garbage_are_retried(stand_in, connect, provider):
    stand_in.script = [Answer(status=429), Answer(status=500), Answer(raw='{"choices": ['), "Hi"]
    assert ask(connect(provider)) == "Hi"


def test_half_a_character_in_a_reply_is_no_error(stand_in, connect, provider):
    stand_in.script = ["Hi \ud83d there"]
    assert ask(connect(provider)) == "Hi ? there"


def test_a_time_out_is_retried(stand_in, connect, provider):
    stand_in.script = [Answer("late", delay=3), "Hi"]
    assert ask(connect(provider, Limits(timeout=1))) == "Hi"


def test_retries_are_bounded_and_the_sdk_adds_none(stand_in, connect, provider):
    stand_in.behave = lambda body: Answer("down", status=503)
    with pytest.raises(ProviderError, match="failed 5 times"):
        ask(connect(provider))
    assert len(stand_in.requests) == 5


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (Answer("bad key", status=401), AccessDenied, "key was refused"),
        (Answer("no model", status=404), AccessDenied, "no such model"),
        (Answer("You exceeded your current quota", status=429), RunStopped, "quota or credit is spent"),
        (Answer("slow down", status=429, headers={"Retry-After": "3600"}), RunStopped, "wait of 60 minutes"),
        (Answer("This model's maximum context length is 8 tokens", status=400), ContextOverflow, "context overflow"),
        (Answer('{"city": "Os', finish="length"), UnusableOutput, "cut off"),
        (Answer(finish="refusal"), UnusableOutput, "refusal"),
        (Answer('{"town": "Oslo"}'), UnusableOutput, "city"),
    ],
    ids=["key", "model", "quota", "hour", "overflow", "cut-off", "refusal", "wrong-shape"],
)
def test_what_cannot_get_better_is_named_and_not_retried(stand_in, connect, provider, answer, error, message):
    stand_in.behave = lambda body: answer
    with pytest.raises(error, match=message):
        blocking(connect(provider).structured(HELLO, City, draw=0))
    assert len(stand_in.requests) == 1


def test_one_429_cools_every_caller_of_the_endpoint_down(stand_in, connect):
    model = connect(limits=Limits(concurrency=2))
    stand_in.script = [Answer(status=429, headers={"Retry-After": "0.6"}), Answer("Hi", delay=0.3)]
    ask_at_once(model, 4)
    assert min(stand_in.times[2:]) - stand_in.times[0] >= 0.6


def test_concurrency_and_requests_a_minute_are_kept(stand_in, connect):
    stand_in.behave = lambda body: Answer("Hi", delay=0.05)
    ask_at_once(connect(limits=Limits(concurrency=3)), 12)
    assert stand_in.most_active <= 3
    ask_at_once(connect(limits=Limits(requests_per_minute=600)), 8)
    assert stand_in.times[-1] - stand_in.times[-7] >= 0.5


def test_an_endpoint_that_stays_down_stops_the_run(stand_in, connect):
    stand_in.behave = lambda body: Answer(status=500)
    errors = ask_at_once(connect(limits=Limits(concurrency=1)), 30)
    assert isinstance(errors[-1], RunStopped)
    assert len(stand_in.requests) == endpoint.ATTEMPTS * endpoint.FAILURES_BEFORE_STOPPING


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("openai/gpt-4o", "openai/gpt-4o"),
        ("openai/org/m@https://me:pw@host:8/v1/?key=abc", "openai/org/m@https://host:8/v1"),
        ("vertex_ai/claude@20250101", "litellm/vertex_ai/claude@20250101"),
    ],
)
def test_a_model_is_shown_without_any_password(text, shown):
    assert str(ModelName.parse(text)) == shown


@pytest.mark.parametrize("text", ["", "openai/", "http://host/v1", "openai/m@localhost:80"])
def test_a_malformed_model_name_is_refused(text):
    with pytest.raises(InputError):
        ModelName.parse(text)


def test_cost_comes_from_given_or_listed_prices_and_is_otherwise_unknown():
    used, local = Response(input_tokens=1_000_000, output_tokens=500_000), ModelName.parse("openai/gpt-4o@http://host")
    assert cost_of(used, local, RoleSettings(input_price=2, output_price=10)) == 7
    assert cost_of(used, local, RoleSettings()) is None
    assert cost_of(used, ModelName.parse("openai/no-such-model"), RoleSettings()) is None
    assert cost_of(used, ModelName.parse("openai/gpt-4o-mini"), RoleSettings()) == pytest.approx(0.45)


@pytest.mark.parametrize(
    ("name", "uncached", "cached"),
    [
        ("anthropic/claude-haiku-4-5", 0.1, 0.01),
        ("openrouter/openai/gpt-4o-mini", 0.015, 0.0075),
        ("openai/openai/gpt-4o-mini@https://openrouter.ai/api/v1", 0.015, 0.0075),
    ],
)
def test_cached_tokens_have_their_own_price_also_behind_a_vendor_prefix(name, uncached, cached):
    uses = (Response(input_tokens=100_000, output_tokens=0, cache_read_tokens=read) for read in (0, 100_000))
    assert [cost_of(used, ModelName.parse(name), RoleSettings()) for used in uses] == pytest.approx([uncached, cached])


def test_a_given_price_for_cached_tokens_is_used():
    used = Response(input_tokens=3_000_000, output_tokens=0, cache_read_tokens=1_000_000)
    assert cost_of(used, ModelName.parse("m"), RoleSettings(input_price=2, cached_price=0.5, output_price=9)) == 4.5


def test_no_sdk_is_imported_until_a_model_needs_it(tmp_path):
    code = f"import sys, driftsim; driftsim.generate(out={str(tmp_path)!r}, limit=1); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout.split()
    assert not {"openai", "anthropic", "litellm", "genai_prices"} & set(loaded)


def test_the_key_organisation_query_and_password_reach_the_server(stand_in, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-1")
    pool = Pool(Limits())
    for url in (f"{stand_in.url}?api-version=7", stand_in.url.replace("//", "//ann:pw@")):
        ask(Model("speaker", ModelName.parse(f"openai/m@{url}"), RoleSettings(), Prompts(), pool))
    blocking(pool.close())
    (path, keyed), (_, with_password) = stand_in.heads
    assert path == "/v1/chat/completions?api-version=7"
    assert (keyed["Authorization"], keyed["OpenAI-Organization"]) == ("Bearer sk-test", "org-1")
    assert with_password["Authorization"] == "Basic YW5uOnB3"


def test_an_error_that_quotes_the_address_hides_its_query_however_it_is_encoded():
    name = ModelName.parse("openai/m@http://127.0.0.1:1/v1?code=a/b+c==")
    quoted = "400, message='Bad status line', url='http://127.0.0.1:1/v1/chat/completions?code=a%2Fb+c%3D%3D'"
    assert redacted(quoted, name, Request(HELLO)).endswith("url='http://127.0.0.1:1/v1/chat/completions?[hidden]'")
