import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor

import pytest

from driftsim import Dialogue, Fact, ProviderError, SimulatedUser
from driftsim.core.tool_functions import as_function
from tests.conftest import SET_LIMIT
from tests.stand_in import Answer

ORDER = Fact(name="order_id", description="number of the order", value="A-1043")
EMAIL = Fact(name="email", description="email", value="zoe@example.com", hidden=False)


def test_a_fork_has_the_same_past_and_its_own_future(limit_case):
    with Dialogue(limit_case("factual_error")) as first:
        first.say("Which customer do you mean?")
        first.call("run_sql", {"query": SET_LIMIT})
        with first.fork() as second:
            first.call("run_sql", {"query": "DELETE FROM quotes"})
            first.say("What is your shoe size?")
    assert (second.reward.total, first.reward.total) == (0.98, -0.12)
    assert (second.user.summary().wasted_questions, first.user.summary().wasted_questions) == (0, 1)


def test_the_reward_is_null_after_a_providers_error(limit_case, stand_in):
    stand_in.behave = lambda body: Answer("down", status=500)
    dialogue = Dialogue(limit_case("factual_error"), model=stand_in.name())
    with pytest.raises(ProviderError):
        dialogue.say("Which customer do you mean?")
    assert (dialogue.finish().status, dialogue.reward.total) == ("provider_error", None)


def test_calls_from_many_threads_and_loops_are_taken_one_at_a_time(limit_case):
    with Dialogue(limit_case("factual_error")) as dialogue, ThreadPoolExecutor(8) as pool:
        query = {"query": "UPDATE customers SET order_limit = order_limit + 1 WHERE id = 1"}
        list(pool.map(lambda _: asyncio.run(dialogue.acall("run_sql", query)), range(40)))
    assert len({message["tool_call_id"] for message in dialogue.messages if message["role"] == "tool"}) == 40


@pytest.mark.parametrize(
    ("greeting", "revealed"),
    [
        ("Hello! How can I help with your order?", ()),
        ("Goodbye.", ()),
        ("Welcome. What is your email address?", ("email",)),
    ],
)
def test_when_the_agent_speaks_first_the_reply_holds_the_opening(greeting, revealed):
    reply = SimulatedUser("Cancel my order.", facts=[ORDER, EMAIL], first="agent").reply(greeting)
    assert (reply.text.startswith("Cancel my order."), reply.revealed, reply.done) == (True, revealed, False)


def test_a_user_who_may_not_be_asked_gives_nothing(limit_case):
    with Dialogue(limit_case("factual_error"), may_ask=False) as dialogue:
        assert "ask_user" not in str(dialogue.tools)
        assert "no tool" in dialogue.call("ask_user", {"question": "Which customer?"})
        assert "carry on" in dialogue.say("Which customer do you mean?").text
    assert dialogue.user.summary().missed == ("customer_name",)


def test_a_function_has_the_schemas_types_and_passes_its_own_names_on():
    async def call(name, arguments):
        return str(arguments)

    properties = {"page-size": {"type": "integer"}, "from": {"type": "array", "items": {"type": "string"}}}
    tool = {"function": {"name": "find", "parameters": {"properties": properties, "required": ["from"]}}}
    function = as_function(tool, call, asynchronous=False)
    assert str(inspect.signature(function)) == "(from_: list[str], page_size: int | None = None) -> str"
    assert function(["a"], page_size=2) == "{'from': ['a'], 'page-size': 2}"
