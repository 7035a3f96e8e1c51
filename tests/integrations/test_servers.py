import asyncio
import json
import sys

import httpx
import openai
import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client

import driftsim
from driftsim import Dialogue, InputError
from driftsim.server import sessions
from driftsim.server.hosting import listening
from driftsim.studies.rise.scores import read_scores
from tests.integrations.conftest import SET, serving

TURNS = ["Which customer do you mean?", "I do need it. Which customer?", "Shall I go ahead?", "Done. Goodbye."]


def in_python(case, persona, seed):
    with Dialogue(case, persona=persona, seed=seed) as dialogue:
        return [dialogue.say(turn).text for turn in TURNS]


def through_chat(url, model, seed, *, agent_role="user", stream=False):
    client, history, said = openai.OpenAI(base_url=url, api_key="secret"), [], []
    for turn in (None, *TURNS):
        history += [{"role": agent_role, "content": turn}] if turn else []
        reply = client.chat.completions.create(model=model, messages=history, seed=seed, stream=stream)
        said.append(
            "".join(c.choices[0].delta.content or "" for c in reply) if stream else reply.choices[0].message.content
        )
        history.append({"role": "assistant" if agent_role == "user" else "user", "content": said[-1]})
    return said[1:]


async def through_routes(client, case, persona, seed):
    started = (await client.post("/dialogues", json={"case": case.id, "persona": persona, "seed": seed})).json()
    said = [(await client.post(f"/dialogues/{started['id']}/say", json={"text": turn})).json() for turn in TURNS]
    assert all(reply.keys() == {"text", "done"} for reply in said)
    await client.post(f"/dialogues/{started['id']}/finish")
    return [reply["text"] for reply in said]


@pytest.mark.parametrize("options", [{}, {"stream": True}, {"agent_role": "assistant"}])
def test_the_openai_client_gets_the_turns_that_python_does(url, limit_case, options):
    case = limit_case("referential_ambiguity")
    assert through_chat(url, f"{case.id}/avoidant", 3, **options) == in_python(case, "avoidant", 3)


@pytest.mark.parametrize("stream", [False, True])
def test_the_responses_route_gives_the_turns_that_python_does(url, limit_case, stream):
    client, case = openai.OpenAI(base_url=url, api_key="secret"), limit_case("referential_ambiguity")
    history, said = [], []
    for turn in (None, *TURNS):
        history += [{"role": "user", "content": [{"type": "input_text", "text": turn}]}] if turn else []
        request = {"model": f"{case.id}/avoidant", "input": history}
        if stream:
            with client.responses.stream(**request) as events:
                response = events.get_final_response()
        else:
            response = client.responses.create(**request)
        history += response.output
        said.append(response.output_text)
    assert said == [case.opening, *in_python(case, "avoidant", 0)]


def test_a_stop_token_ends_the_last_turn_alone_on_both_routes(company_cases, limit_case):
    case = limit_case("referential_ambiguity")
    with serving(company_cases, "--stop-token", "###STOP###") as url:
        said = through_chat(url, f"{case.id}/rational", 0)
        history = [{"role": "assistant", "content": case.opening}, {"role": "user", "content": "I can't help. Bye."}]
        left = httpx.post(f"{url}/responses", json={"model": case.id, "input": history}).json()
    *before, last = in_python(case, "rational", 0)
    assert said == [*before, f"{last} ###STOP###"]
    assert (left["done"], left["output"][0]["content"][0]["text"][-10:]) == (True, "###STOP###")


def test_the_mcp_client_gets_the_turns_that_python_does(company_cases, limit_case, tmp_path):
    case = limit_case("referential_ambiguity")
    arguments = ["-m", "driftsim", "mcp", str(company_cases), "--out", str(tmp_path / "run")]

    async def play():
        server = StdioServerParameters(command=sys.executable, args=arguments)
        async with stdio_client(server) as streams, ClientSession(*streams) as client:

            async def call(tool, **given):
                result = (await client.call_tool(tool, given)).model_dump(by_alias=True)
                return "error" if result["isError"] else result["structuredContent"]

            await client.initialize()
            one = {"dialogue_id": (await call("start_dialogue", case=case.id, persona="avoidant", seed=3))["id"]}
            said = [(await call("say", text=turn, **one))["text"] for turn in TURNS]
            await call("call_tool", **one, name="run_sql", arguments={"query": SET})
            finished = await call("finish_dialogue", **one)
            return said, finished["episode"]["success"], await call("say", text="Hi", **one) == "error"

    assert asyncio.run(play()) == (in_python(case, "avoidant", 3), True, True)
    assert read_scores(tmp_path / "run").progress.counts.scored == 1


def test_two_hundred_dialogues_at_once_keep_their_own_state(url, company_cases):
    cases = driftsim.load_cases(company_cases)
    plans = [(cases[n % len(cases)], ("avoidant", "intuitive", "dependent")[n % 3], n) for n in range(200)]

    async def one(client, plan):
        async with client:
            return await through_routes(client, *plan)

    async def play():
        clients = (httpx.AsyncClient(base_url=url, timeout=120, verify=False) for _ in plans)
        return await asyncio.gather(*map(one, clients, plans))

    assert asyncio.run(play()) == [in_python(*plan) for plan in plans]


def test_nothing_hidden_shows_until_the_end_and_each_dialogue_has_its_own_database(url, limit_case):
    case = limit_case("factual_error")
    with httpx.Client(base_url=url) as client:
        first, second = (client.post("/dialogues", json={"case": case.id}).json() for _ in range(2))
        called = client.post(f"/dialogues/{first['id']}/call", json={"name": "run_sql", "arguments": {"query": SET}})
        shown = json.dumps([first, called.json(), client.get("/models").json()])
        assert not any(secret in shown for secret in ("Harbor Foods", "customer_name", "factual_error"))
        ends = [client.post(f"/dialogues/{one['id']}/finish").json() for one in (first, second)]
    assert [end["episode"]["success"] for end in ends] == [True, False]
    assert ends[0]["hidden"][0]["value"] == "Harbor Foods"


@pytest.mark.parametrize(
    ("path", "options", "status"),
    [
        ("/chat/completions", {"json": {"model": "nobody", "messages": []}}, 404),
        ("/responses", {"json": {"model": "nobody", "input": "Hi", "previous_response_id": "resp_1"}}, 400),
        ("/dialogues", {"json": {"persona": "driftsim/personas/rational.yaml"}}, 404),
        ("/dialogues/none/say", {"json": {"text": "Hi"}}, 404),
        ("/dialogues/none/say", {"json": {"text": 5}}, 400),
        ("/dialogues/none/say", {"json": {"text": "x" * 2**20}}, 413),
        ("/dialogues", {"json": {}, "headers": {"Origin": "https://elsewhere.example"}}, 403),
    ],
)
def test_a_bad_request_gets_a_message(url, path, options, status):
    response = httpx.post(url + path, **options)
    assert (response.status_code, bool(response.json()["error"]["message"])) == (status, True)


def test_any_address_but_loopback_needs_a_token():
    with pytest.raises(InputError, match="needs a token"):
        listening("0.0.0.0", 0, None)


def test_with_a_token_and_a_model_the_same_history_is_paid_for_once(company_cases, limit_case, stand_in):
    model = f"{limit_case('factual_error').id}/rational"
    with serving(company_cases, "--token", "secret", "--model", stand_in.name()) as url:
        assert httpx.get(f"{url}/models").status_code == 401
        assert httpx.get(url.replace("/v1", "/docs")).status_code == 200
        first, paid = through_chat(url, model, 0), len(stand_in.requests)
        assert (through_chat(url, model, 0), len(stand_in.requests), paid > 0) == (first, paid, True)


def test_open_dialogues_are_limited_and_idle_ones_make_room(company_cases, monkeypatch):
    monkeypatch.setattr(sessions, "MAX_OPEN", 1)
    with sessions.Sessions(company_cases, (), 0, None, None, None) as served:
        first = served.start(None, None, None)
        with pytest.raises(sessions.Full):
            served.start(None, None, None)
        monkeypatch.setattr(sessions, "IDLE_SECONDS", -1)
        assert served.start(None, None, None).case != first.case
