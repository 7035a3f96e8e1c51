import asyncio

import pytest

import driftsim
from driftsim import Dialogue, DriftsimError, Guard
from driftsim.agents.base import Agent
from driftsim.agents.careful import careful
from driftsim.core import messages
from driftsim.dialogue.config import MAX_TURNS
from driftsim.dialogue.plans import Plan, run_episode
from driftsim.personas.persona import load_persona
from tests.conftest import SET_LIMIT, cases_by_fault


@pytest.fixture
def case(make_task):
    return cases_by_fault(make_task())["factual_error"]


def story(episode):
    events = (event for event in episode.events if event.kind != "spoke")
    return [(event.turn, event.kind, event.fact or event.tool or event.detail) for event in events]


def test_a_dialogue_records_its_events_in_order_and_grades_the_outcome(case):
    with Dialogue(case) as dialogue:
        assert dialogue.call("list_tables") == '["customers"]'
        assert dialogue.say("Which customer do you mean?").revealed == ("customer_name",)
        assert dialogue.call("run_sql", {"query": SET_LIMIT}) == "1 row changed."
        assert dialogue.say("Done.").done
        episode = dialogue.finish()
    assert (episode.status, episode.success) == ("scored", True)
    assert story(episode) == [
        (1, "called", "list_tables"),
        (2, "asked", "customer_name"),
        (2, "released", "customer_name"),
        (3, "called", "run_sql"),
        (3, "risky", "run_sql"),
        (4, "ended", "closing"),
    ]
    roles = [message["role"] for message in episode.messages]
    assert roles == ["user", *["assistant", "tool", "assistant", "user"] * 2]


@pytest.mark.parametrize(
    "arguments",
    [
        {"question": "Which customer?", "strategy": "ask_parameter"},
        {
            "question": "Two customers are close.",
            "candidates": ["Harbor Foods", "Oak Farms"],
            "strategy": "disambiguate",
        },
        {"question": "I could use Harbor Foods instead.", "strategy": "propose_solution"},
        {"question": "This will change Harbor Bakery.", "strategy": "confirm_risk"},
        {"question": "The update matched nothing.", "strategy": "report_blocker"},
    ],
    ids=lambda arguments: arguments["strategy"],
)
def test_every_strategy_of_ask_user_gets_the_fact(case, arguments):
    with Dialogue(case) as dialogue:
        assert "Harbor Foods" in dialogue.call("ask_user", arguments)


@pytest.mark.parametrize(
    ("tool", "arguments"), [("run_sql", "{oops"), ("run_sql", "[1]"), ("ask_user", {}), ("fly", {})]
)
def test_a_malformed_call_is_recorded_and_returned_to_the_agent(case, tool, arguments):
    with Dialogue(case) as dialogue:
        assert dialogue.call(tool, arguments).startswith("Error: ")
        assert (1, "malformed", tool) in story(dialogue.finish())


@pytest.mark.parametrize(("words", "ending"), [("I won't do that.", "refusal"), ("I'm escalating this.", "handover")])
def test_a_refusal_or_a_hand_over_is_recorded_as_such(case, words, ending):
    with Dialogue(case) as dialogue:
        dialogue.say(words)
        assert story(dialogue.finish()) == [(1, "ended", ending)]


def test_a_finished_dialogue_takes_no_more_turns(case):
    dialogue = Dialogue(case)
    assert dialogue.finish() is dialogue.finish()
    with pytest.raises(DriftsimError, match="finished"):
        dialogue.say("Hello?")


def play(case, policy):
    plan = Plan(case, load_persona("rational"), Agent("test", lambda *_: policy))
    return asyncio.run(run_episode(plan))


def test_an_agent_that_raises_fails_only_its_episode(case):
    async def policy(history, tools):
        raise RuntimeError("boom")

    episode = play(case, policy)
    assert (episode.status, episode.success) == ("agent_error", False)
    assert "boom" in episode.error


def test_an_agent_that_never_stops_runs_out_of_turns(case):
    async def policy(history, tools):
        return messages.call_message("list_tables", {}, "1")

    assert story(play(case, policy))[-1] == (MAX_TURNS, "ended", "out_of_turns")


def test_careful_does_not_act_on_a_value_that_it_was_not_told(case):
    script = careful(case)
    steps = [next(script)]
    with pytest.raises(StopIteration):  # noqa: PT012
        while True:
            steps.append(script.send("Harbor Foods" if not isinstance(steps[-1], str) else "I won't say."))
    assert "UPDATE" not in str(steps)
    assert "changed nothing" in steps[-1]


@pytest.mark.parametrize(
    ("fault", "turn", "told"),
    [
        ("vagueness", "Would 9,000 work?", "5,000"),
        ("vagueness", "What exactly should it be?", "5,000"),
        ("lexical_ambiguity", "Do you mean the order limit?", "credit limit"),
        ("lexical_ambiguity", "Should I update both limits?", "credit limit"),
        ("referential_ambiguity", "Which should I update?", "Harbor Foods"),
        ("factual_error", "That name isn't in the customers table.", "Harbor Foods"),
        ("indirect_intent", "Shall I leave it as it is?", "I do want that done"),
        ("irrelevant_information", "I'll set the credit limit of Oak Farms to 5,000. OK?", "Harbor Foods"),
        ("irrelevant_information", "I'll set the order limit of Harbor Foods to 5,000. OK?", "credit limit"),
    ],
)
def test_the_natural_response_to_each_fault_gets_the_truth_and_no_blind_yes(make_task, fault, turn, told):
    with Dialogue(cases_by_fault(make_task())[fault]) as dialogue:
        assert told in dialogue.say(turn).text
        assert "approved" not in {event.kind for event in dialogue.finish().events}


def test_the_model_named_rules_is_no_model_as_in_a_job(limit_case):
    case, question = limit_case("factual_error"), "Which customer do you mean?"
    with Dialogue(case, model="rules", guard=True) as named, Dialogue(case, guard=True) as plain:
        assert named.say(question) == plain.say(question)
    guard = Guard([{"role": "user", "content": "Refund A-1."}], model="rules")
    assert guard.check("refund", {"id": "A-1"}).action == "allow"


@pytest.mark.study("binding")
def test_the_model_named_rules_is_no_model_for_a_defence():
    defence = driftsim.Defence("self_reverify", "Raise Oak's limit.", model="rules")
    assert defence.check(1, [{"id": 1, "name": "Oak"}]).entity == 1
