import asyncio
import json

import pytest

from driftsim.agents.model_agent import model_agent
from driftsim.dialogue.plans import Plan, run_episode
from driftsim.models.model import standalone
from driftsim.personas.persona import load_persona
from tests.conftest import SET_LIMIT, cases_by_fault
from tests.stand_in import Answer

ASK, ACT = {"question": "Which customer?"}, {"query": SET_LIMIT}


@pytest.fixture
def play(make_task, stand_in):
    def play(provider="openai"):
        notices = []
        agent = model_agent(standalone("agent", stand_in.name(provider)), notices.append)
        case = cases_by_fault(make_task())["factual_error"]
        return asyncio.run(run_episode(Plan(case, load_persona("rational"), agent))), notices

    return play


def action(tool, arguments):
    return json.dumps({"tool": tool, "arguments": arguments})


def kinds(episode):
    return [event.kind for event in episode.events]


@pytest.mark.parametrize("provider", ["openai", "anthropic", "litellm"])
def test_an_agent_asks_and_acts_with_native_tools(play, stand_in, provider):
    stand_in.script = [
        Answer(calls=[("ask_user", json.dumps(ASK))]),
        Answer(calls=[("run_sql", json.dumps(ACT))]),
        "Done.",
    ]
    episode, notices = play(provider)
    assert (episode.success, episode.scripted, notices) == (True, False, [])
    assert "Harbor Foods" in json.dumps(stand_in.requests[1]["messages"][-1])


def test_an_endpoint_that_drops_tools_is_detected_and_said_so(play, stand_in):
    stand_in.counts_tools = False
    stand_in.script = [
        "Sure!",
        "ready",
        "ready",
        action("ask_user", ASK),
        action("run_sql", ACT),
        action("reply", {"text": "Done."}),
    ]
    episode, notices = play()
    assert episode.success
    assert "drops native tools" in notices[0]
    assert "tools" not in stand_in.requests[-1]
    assert {message["role"] for message in stand_in.requests[-1]["messages"]} == {"system", "user", "assistant"}


def test_a_model_that_merely_opens_with_a_question_keeps_its_native_tools(play, stand_in):
    stand_in.script = ["Which customer?", "ready", "ready", Answer(calls=[("run_sql", json.dumps(ACT))]), "Done."]
    episode, notices = play()
    assert (episode.success, notices) == (True, [])


def test_an_endpoint_that_refuses_tools_gets_json_actions_and_broken_ones_are_handed_back(play, stand_in):
    refusal = Answer("this model does not support tools", status=400)
    stand_in.script = [refusal, refusal, "ready", '{"tool": "run_sql", "argu', action("run_sql", ACT), "Done."]
    episode, _ = play()
    assert (episode.success, kinds(episode)[:2]) == (True, ["json_actions", "malformed"])
    assert stand_in.requests[4]["messages"][-1]["content"].startswith("Result: Error:")


def test_a_refusal_that_only_mentions_a_tool_switches_nothing(play, stand_in):
    stand_in.script = [Answer("Invalid schema for tool 'run_sql'", status=400), Answer(calls=[("ready", "{}")])]
    episode, notices = play()
    assert (episode.status, notices, len(stand_in.requests)) == ("provider_error", [], 2)


def test_a_malformed_native_call_and_a_refusal_are_recorded(play, stand_in):
    stand_in.script = [Answer(calls=[("run_sql", '{"query": "SEL')]), Answer(finish="refusal")]
    episode, _ = play()
    assert (episode.status, kinds(episode)[0], episode.events[-1].detail) == ("scored", "malformed", "refusal")


@pytest.mark.parametrize(
    ("answer", "status", "success"),
    [(Answer("prompt is too long", status=400), "agent_error", False), (Answer(status=500), "provider_error", None)],
)
def test_an_overflow_is_the_agents_failure_and_an_outage_is_not(play, stand_in, answer, status, success):
    stand_in.behave = lambda body: answer
    episode, _ = play()
    assert (episode.status, episode.success) == (status, success)
