"""What each provider is known to demand and to answer, played by a stand-in under the real SDKs."""

import json
import re
from dataclasses import replace

import anthropic
import openai
import pyarrow.parquet as pq
import pytest

import driftsim
from driftsim import Dialogue, RunStopped
from driftsim.core.background import blocking
from driftsim.core.errors import AccessDenied, Moderated
from driftsim.integrations.sdks import for_anthropic, for_responses
from driftsim.models import endpoint
from driftsim.models.model import Model
from driftsim.models.pool import Limits, Pool
from driftsim.models.prompts import Prompts
from driftsim.models.protocol import ModelName
from driftsim.models.settings import RoleSettings
from tests.conftest import SET_LIMIT, cases_by_fault, rows
from tests.stand_in import Answer, as_anthropic, as_openai, as_responses, sent

HELLO = [{"role": "user", "content": "Hello"}]
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "additionalProperties": False}
STEPS = [
    Answer(calls=[("ask_user", '{"question": "Which customer?"}')]),
    Answer(calls=[("run_sql", json.dumps({"query": SET_LIMIT}))]),
    Answer("Done."),
]
THOUGHT = "Privately, which one?"


def error(status, message, **fields):
    return sent({"error": {"message": message, **fields}}, status)


def contains(sent_back, original):
    """Whether it holds all of the original, in order."""
    if isinstance(original, dict):
        return all(contains(sent_back.get(key), value) for key, value in original.items() if value)
    if isinstance(original, list):
        return len(sent_back or ()) == len(original) and all(map(contains, sent_back, original))
    return sent_back == original


class Strict:
    """Asks, acts and signs off. It refuses a request in which a call of its own has not come back as it was given."""

    thinks_aloud = True

    def __init__(self):
        self.given = []

    def __call__(self, body):
        back = self.returned(body)
        if not all(any(contains(message, given) for given in self.given) for message in back):
            return error(400, "your last message must be passed back")
        whole, message = self.reply(STEPS[min(len(back), 2)])
        self.given.append(message)
        return sent(whole)

    def returned(self, body):
        return [message for message in body["messages"] if message["role"] == "assistant"]

    def reply(self, step):
        whole = as_openai(step, 100)
        self.mark(message := whole["choices"][0]["message"])
        return whole, message


class DeepSeek(Strict):
    def mark(self, message):
        message["reasoning_content"] = THOUGHT


class Gemini(Strict):
    thinks_aloud = False

    def mark(self, message):
        for call in message["tool_calls"] or ():
            call["extra_content"] = {"google": {"thought_signature": "c2ln"}}


class OpenRouter(Strict):
    def mark(self, message):
        message |= {"reasoning": THOUGHT, "reasoning_details": [{"type": "reasoning.encrypted", "data": "c2ln"}]}


class MistralWithoutThinking(Strict):
    thinks_aloud = False

    def mark(self, message):
        for call in message["tool_calls"] or ():
            call["id"] = call["id"][:9]


class Mistral(MistralWithoutThinking):
    thinks_aloud = True

    def mark(self, message):
        super().mark(message)
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]}
        message["content"] = [thinking, {"type": "text", "text": message["content"]}]


class Inline(Strict):
    def mark(self, message):
        message["content"] = f"<think>{THOUGHT}</think>{message['content']}"


class Claude(Strict):
    def reply(self, step):
        whole = as_anthropic(step, 100)
        thinking = {"type": "thinking", "thinking": THOUGHT, "signature": "c2ln"}
        whole["content"][:0] = [thinking, {"type": "redacted_thinking", "data": "b3BhcXVl"}]
        return whole, {"content": whole["content"]}


class Gpt(Strict):
    def __call__(self, body):
        if "input" not in body:
            return error(400, "Function tools with reasoning_effort are not supported here. Use /v1/responses.")
        return super().__call__(body)

    def returned(self, body):
        items = body["input"]
        return [items[at - 1 : at + 1] for at, item in enumerate(items) if item.get("type") == "function_call"]

    def reply(self, step):
        whole = as_responses(step, 100)
        summary = [{"type": "summary_text", "text": THOUGHT}]
        whole["output"].insert(0, {"type": "reasoning", "id": "rs_1", "summary": summary, "encrypted_content": "c2ln"})
        return whole, whole["output"]


class NativeGemini(Strict):
    thinks_aloud = False

    def returned(self, body):
        return [message for message in body["contents"] if message.get("role") == "model"]

    def reply(self, step):
        calls = [
            {"functionCall": {"name": n, "args": json.loads(a)}, "thoughtSignature": "c2ln"} for n, a in step.calls
        ]
        message = {"role": "model", "parts": calls or [{"text": step.text}]}
        usage = {"promptTokenCount": 9, "candidatesTokenCount": 1, "totalTokenCount": 10}
        whole = {"candidates": [{"content": message, "finishReason": "STOP"}], "usageMetadata": usage}
        return whole, {"parts": [{"thoughtSignature": "c2ln"}]}


@pytest.fixture
def run(task_file, stand_in, tmp_path, monkeypatch):
    for name in ("ANTHROPIC", "DEEPSEEK", "GEMINI", "MISTRAL", "OPENROUTER"):
        monkeypatch.setenv(f"{name}_API_KEY", "stand-in")

    def run(model="openai/m", **options):
        tasks = task_file(("Set the credit limit of Harbor Foods to 5,000.", SET_LIMIT))
        options |= {"faults": ["factual_error"], "personas": ["rational"], "out": tmp_path / "run"}
        summary = driftsim.generate(tasks, agent=f"{model}@{stand_in.url}", **options)
        return summary, rows(tmp_path / "run/episodes.jsonl")[-1]

    return run


@pytest.fixture
def ask(stand_in, monkeypatch):
    pool = Pool(Limits())
    for name in ("GEMINI", "OPENROUTER"):
        monkeypatch.setenv(f"{name}_API_KEY", "stand-in")

    def ask(name="openai/m", schema=None, **settings):
        model = Model("speaker", ModelName.parse(f"{name}@{stand_in.url}"), RoleSettings(**settings), Prompts(), pool)
        return blocking(model.text(HELLO, draw=0, schema=schema))

    yield ask
    blocking(pool.close())


@pytest.mark.parametrize(
    ("provider", "model"),
    [
        (DeepSeek, "openai/m"),
        (DeepSeek, "deepseek/deepseek-v4-pro"),
        (Gemini, "openai/m"),
        (NativeGemini, "gemini/gemini-3-pro-preview"),
        (OpenRouter, "openai/m"),
        (Mistral, "openai/m"),
        (MistralWithoutThinking, "mistral/mistral-large-latest"),
        (OpenRouter, "openrouter/vendor/m"),
        (Inline, "openai/m"),
        (Claude, "anthropic/claude-sonnet-5"),
        (Gpt, "openai/gpt-6-sol"),
        (Gpt, "openai/my-deployment"),
    ],
)
def test_a_providers_own_message_goes_back_unchanged_and_its_reasoning_stays_private(run, stand_in, provider, model):
    stand_in.behave = provider()
    summary, episode = run(model)
    assert (episode["error"], episode["success"], summary.notices) == (None, True, [])
    assert len(stand_in.requests) == 3 + (model == "openai/my-deployment")
    for reasoning in (False, True):
        driftsim.export(summary.folder, out=(out := summary.folder.parent / "export"), reasoning=reasoning)
        exported = str([pq.read_table(path).to_pylist() for path in out.glob("data/*/*.parquet")])
        assert ("c2ln" in exported, THOUGHT in exported) == (False, reasoning and provider.thinks_aloud)


@pytest.mark.parametrize("provider", [DeepSeek, Gemini, Inline, Claude, Gpt])
def test_an_own_agent_gets_its_providers_message_back(make_task, stand_in, provider):
    stand_in.behave = provider()
    client, claude = openai.OpenAI(base_url=stand_in.url, api_key="k"), stand_in.url.removesuffix("/v1")

    def agent(messages, tools):
        if provider is Gpt:
            return client.responses.create(model="m", **for_responses(messages, tools))
        if provider is Claude:
            create = anthropic.Anthropic(base_url=claude, api_key="k").messages.create
            return create(model="m", max_tokens=99, **for_anthropic(messages, tools))
        return client.chat.completions.create(model="m", messages=messages, tools=tools)

    episode = Dialogue(cases_by_fault(make_task())["factual_error"]).run(agent)
    assert (episode.error, episode.success, THOUGHT in episode.transcript) == (None, True, False)


@pytest.mark.parametrize("shape", [as_openai, as_anthropic, as_responses])
def test_an_own_agents_reply_that_was_cut_off_is_not_scored(make_task, shape):
    episode = Dialogue(make_task()).run(lambda messages, tools: shape(Answer("I wi", finish="length"), 1))
    assert (episode.status, episode.success, "token limit" in episode.error) == ("provider_error", None, True)


def test_the_user_does_not_hear_a_question_in_the_reasoning(make_task):
    dialogue = Dialogue(cases_by_fault(make_task())["factual_error"])
    assert not dialogue.say("<think>Which customer do you mean?</think>One moment.").revealed


@pytest.mark.study("binding")
def test_every_call_id_that_driftsim_makes_suits_mistral(stand_in, tmp_path):
    stand_in.behave = lambda body: "Done."
    roles = {"agent": {"tools": "native"}}
    driftsim.binding(out=tmp_path, agent=[stand_in.name(), "latest"], limit=2, roles=roles)
    ids = set(
        re.findall(r'"tool_call_id": ?"(.*?)"', json.dumps([stand_in.requests, rows(tmp_path / "episodes.jsonl")]))
    )
    assert len(ids) > 2
    assert all(re.fullmatch(r"[A-Za-z0-9]{9}", one) for one in ids)


def test_a_server_that_repeats_one_call_id_gets_distinct_ones(run, stand_in):
    stand_in.script = [sent(json.loads(re.sub(r'"\w{32}"', '"0"', json.dumps(as_openai(s, 1))))) for s in STEPS]
    _, episode = run()
    assert (episode["success"], len({m["tool_call_id"] for m in episode["messages"] if m["role"] == "tool"})) == (
        True,
        2,
    )


def test_a_gateway_with_no_responses_route_is_called_on_chat_completions(run, stand_in):
    steps = iter(STEPS)
    stand_in.behave = lambda body: error(404, "Not found") if "input" in body else next(steps)
    assert (run("openai/gpt-6-sol")[1]["success"], len(stand_in.requests)) == (True, 4)


def test_a_model_that_is_held_to_chat_completions_fails_aloud_and_gets_no_json_actions(run, stand_in):
    stand_in.behave = Gpt()
    summary, episode = run("openai/gpt-6-sol", roles={"agent": {"api": "chat"}})
    assert (episode["status"], "/v1/responses" in episode["error"], summary.notices) == ("provider_error", True, [])


def test_a_change_to_json_actions_is_in_the_run_and_its_report(run, stand_in):
    stand_in.behave = lambda body: error(400, "unknown field") if "tools" in body else "Done."
    summary, episode = run()
    assert episode["events"][0] == episode["events"][0] | {"kind": "json_actions", "detail": "refuses"}
    assert "In 1, the agent used JSON actions" in (summary.folder / "report.html").read_text()


@pytest.mark.parametrize("model", ["openai/m", "openai/gpt-6-sol", "anthropic/m", "litellm/openai/m"])
def test_a_cut_off_reply_is_named_and_is_neither_scored_nor_cached(run, stand_in, model):
    stand_in.behave = lambda body: replace(STEPS[0], finish="length")
    for calls in (1, 2):
        summary, episode = run(model, roles={"agent": {"max_tokens": 20}})
        assert (episode["status"], episode["success"], summary.usage["agent"].calls) == ("provider_error", None, calls)
    assert re.search("limit of 20 tokens.*--role agent.max_tokens=N", episode["error"])
    stand_in.script = list(STEPS)
    assert run(model, roles={"agent": {"max_tokens": 900}})[1]["success"]


def test_another_roles_cut_off_reply_is_told_once(run, stand_in):
    steps = iter(STEPS)
    stand_in.behave = lambda body: next(steps) if "tools" in body else Answer("We", finish="length")
    summary, _ = run(roles={"faults": {"model": stand_in.name()}})
    assert [re.search(r"--role (\w+).max_tokens=N", notice)[1] for notice in summary.notices] == ["faults", "reader"]


@pytest.mark.parametrize("model", ["openai/m", "openrouter/vendor/m"])
@pytest.mark.parametrize("finish", ["error", "content_filter"])
def test_an_error_or_a_filter_inside_a_200_is_neither_scored_nor_cached(run, stand_in, model, finish):
    stand_in.behave = lambda body: Answer("I wi", finish=finish)
    assert run(model)[1]["status"] == "provider_error"
    stand_in.script = list(STEPS)
    assert run(model)[1]["success"]


_RETRY = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.4s"}
_QUOTA = "You exceeded your current quota, please check your plan and billing details."
_GEMINI = {"error": {"code": 429, "message": _QUOTA, "status": "RESOURCE_EXHAUSTED", "details": [_RETRY]}}


@pytest.mark.parametrize("model", ["openai/m", "litellm/openai/m"])
@pytest.mark.parametrize(
    ("limited", "wait"),
    [
        (error(429, "Try again in 400ms. See /account/billing", code="rate_limit_exceeded"), 0.4),
        (error(429, "Slow down, or see /account/billing"), 0),
        (sent([_GEMINI], 429), 0.4),
    ],
)
def test_a_passing_rate_limit_is_waited_for(ask, stand_in, model, limited, wait):
    stand_in.script = [limited, "Hi"]
    assert ask(model) == "Hi"
    assert stand_in.times[1] - stand_in.times[0] >= wait


def test_geminis_own_route_is_waited_for_until_the_days_quota_is_spent(ask, stand_in):
    daily = json.loads(json.dumps(_GEMINI))
    daily["error"]["details"].append({"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]})
    stand_in.script = [sent(_GEMINI, 429), sent(daily, 429)]
    with pytest.raises(RunStopped, match="quota or credit is spent"):
        ask("gemini/gemini-3-pro-preview")
    assert stand_in.times[1] - stand_in.times[0] >= 0.4


@pytest.mark.parametrize("model", ["openai/m", "litellm/openai/m"])
def test_a_spent_quota_is_known_by_its_code(ask, stand_in, model):
    stand_in.script = [error(429, "Please try again in 1s.", code="insufficient_quota")]
    with pytest.raises(RunStopped, match="quota or credit is spent"):
        ask(model)


@pytest.mark.parametrize("model", ["openai/m", "openrouter/vendor/m"])
def test_moderated_requests_stop_only_themselves_and_a_forbidden_key_stops_all(ask, stand_in, model):
    stand_in.behave = lambda body: error(403, "No.", code=403, metadata={"reasons": ["x"], "flagged_input": "Hello"})
    for _ in range(endpoint.FAILURES_BEFORE_STOPPING + 1):
        with pytest.raises(Moderated):
            ask(model)
    stand_in.script = [error(403, "Forbidden")]
    with pytest.raises(AccessDenied):
        ask(model)


@pytest.mark.parametrize("model", ["openai/m", "litellm/openai/m"])
@pytest.mark.parametrize("takes", [["json_object", None], [None]])
def test_a_refused_schema_goes_into_the_prompt_and_is_not_tried_again(ask, stand_in, model, takes):
    def kind(body):
        return body.get("response_format", {}).get("type")

    refusal = error(400, "This response_format type is unavailable now")
    stand_in.behave = lambda body: '{"city": "Oslo"}' if kind(body) in takes else refusal
    assert ask(model, SCHEMA) == ask(model, SCHEMA) == '{"city": "Oslo"}'
    assert list(map(kind, stand_in.requests)) == ["json_schema", *["json_object"] * (len(takes) == 1), *takes[:1] * 2]
    assert re.search('JSON.*"city"', stand_in.requests[-1]["messages"][0]["content"])


@pytest.mark.parametrize("settings", [{"effort": "low"}, {"output_config": {"effort": "low"}}])
def test_effort_goes_beside_the_schema(ask, stand_in, settings):
    ask("anthropic/m", SCHEMA, **settings)
    config = stand_in.requests[0]["output_config"]
    assert (config["effort"], config["format"]["schema"]) == ("low", SCHEMA)


def test_effort_has_each_of_openais_names(ask, stand_in):
    ask(effort="low"), ask(effort="low", api="responses"), ask(reasoning_effort="low", api="responses")
    chat, *others = stand_in.requests
    assert chat["reasoning_effort"] == "low"
    assert [(body["reasoning"], "reasoning_effort" in body) for body in others] == [({"effort": "low"}, False)] * 2


@pytest.mark.parametrize(
    ("refused", "said", "kept"),
    [
        (None, "", {"max_tokens", "max_completion_tokens"}),
        ("max_tokens", "'max_tokens' is not supported. Use 'max_completion_tokens'", {"max_completion_tokens"}),
        ("max_completion_tokens", "Extra inputs are not permitted: max_completion_tokens", {"max_tokens"}),
    ],
    ids=["ollama", "azure", "mistral"],
)
def test_each_host_gets_a_token_limit_that_it_takes(ask, stand_in, refused, said, kept):
    stand_in.behave = lambda body: error(400, said) if refused in body else "Hi"
    ask(max_tokens=7)
    assert {key for key, value in stand_in.requests[-1].items() if value == 7} == kept


def test_deepseek_through_litellm_gets_the_limit_that_it_obeys(run, stand_in):
    stand_in.script = list(STEPS)
    run("deepseek/deepseek-v4-pro", roles={"agent": {"max_tokens": 50}})
    assert stand_in.requests[0]["max_tokens"] == 50


def test_a_probe_that_is_cut_off_with_no_counts_switches_nothing(run, stand_in):
    stand_in.script = ["Which customer?", sent(as_openai(Answer(finish="length"), 1) | {"usage": None}), *STEPS[1:]]
    summary, episode = run()
    assert (summary.notices, episode["success"]) == ([], True)


_USE = {"type": "tool_use", "id": "a", "name": "list_tables", "input": {}}
_CALL = {"id": "a", "type": "function", "function": {"name": "list_tables", "arguments": "{}"}}
_RESULT = {"role": "tool", "tool_call_id": "a", "content": "[]", "output": []}


@pytest.mark.parametrize(
    ("returned", "calls"),
    [
        ({"type": "message", "role": "assistant", "content": [{"type": "text", "text": "Looking."}, _USE]}, 1),
        ({"type": "message", "role": "assistant", "content": None, "tool_calls": [_CALL]}, 1),
        ({"role": "assistant", "tool_calls": [_CALL], "stop_reason": "tool_use", "choices": [], "output": []}, 1),
        ([{"role": "assistant", "tool_calls": [_CALL, _CALL]}, _RESULT, _RESULT], 2),
    ],
)
def test_an_own_agents_calls_are_kept_and_answered_whatever_else_its_message_holds(make_task, returned, calls):
    episode = Dialogue(make_task()).run(lambda messages, tools: returned if len(messages) == 1 else "Goodbye.")
    made = [call["id"] for message in episode.messages for call in message.get("tool_calls", ())]
    answered = [message["tool_call_id"] for message in episode.messages if message["role"] == "tool"]
    assert (episode.error, len(set(made)), answered) == (None, calls, made)


def test_ollama_through_litellm_is_called_on_the_route_that_has_tools(ask, stand_in, monkeypatch):
    monkeypatch.setenv("OLLAMA_API_BASE", stand_in.url)
    stand_in.behave = lambda body: sent({"model": "m", "message": {"role": "assistant", "content": "Hi"}, "done": True})
    assert ask("ollama/m", max_tokens=7) == "Hi"
    chats = [body for body, (path, _) in zip(stand_in.requests, stand_in.heads, strict=True) if "/api/chat" in path]
    assert [body["options"]["num_predict"] for body in chats] == [7]


@pytest.mark.parametrize("model", ["anthropic/claude-sonnet-5", "litellm/anthropic/claude-sonnet-5"])
def test_anthropics_cache_is_asked_for_on_a_prefix_that_stays_and_its_tokens_are_counted(run, stand_in, model):
    usage = {"input_tokens": 5, "output_tokens": 1, "cache_read_input_tokens": 90, "cache_creation_input_tokens": 5}
    stand_in.script = [sent(as_anthropic(step, 0) | {"usage": usage}) for step in STEPS]
    used = run(model)[0].usage["agent"]
    assert (used.input_tokens, used.cached_tokens) == (300, 270)
    first, second = stand_in.requests[:2]
    for marked in (second["system"][-1], first["messages"][-1]["content"][-1]):
        assert marked.pop("cache_control") == {"type": "ephemeral"}
    assert (first["tools"], first["messages"]) == (second["tools"], second["messages"][:1])
