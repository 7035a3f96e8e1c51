"""The user with a stand-in for its model, which misbehaves on cue."""

import asyncio
import json

import pytest

from driftsim import Fact, ProviderError, SimulatedUser
from driftsim.personas.persona import PERSONAS
from tests.stand_in import Answer, echo


def user(stand_in, persona="rational", date="September 27", city="Tromsø"):
    facts = [
        Fact(name="delivery_date", description="day to deliver on", value=date),
        Fact(name="city", description="city to deliver to", value=city),
        Fact(name="weight", description="weight of the parcel", value="12"),
    ]
    return SimulatedUser("Ship my parcel.", facts=facts, persona=persona, model=stand_in.name())


def test_a_good_wording_is_used_and_a_sure_question_needs_no_listener(stand_in):
    stand_in.script = ['"Oh, September 27 is the day I picked."']
    reply = user(stand_in).reply("What is the delivery date?")
    assert (reply.text, reply.worded_by) == ("Oh, September 27 is the day I picked.", "model")
    assert len(stand_in.requests) == 1


@pytest.mark.parametrize(
    ("question", "wording"),
    [
        ("What is the delivery date?", ""),
        ("What is the delivery date?", "Some time soon."),
        ("What is the delivery date?", "September 28."),
        ("What is the delivery date?", "September 27, 2019."),
        ("What is the delivery date?", "Friday, September 27."),
        ("What is the delivery date?", "It is not September 27."),
        ("What is the delivery date?", "September 27, to tromso."),
        ("What is the delivery date?", "September 27, and ask for Maria."),
        ("What is the delivery date?", "September 27, because of my wedding."),
        ("What is the delivery date?", "Your delivery date is September 27."),
        ("What is the delivery date?", "September 27. How else can I help you?"),
        ("What is the delivery date?", "The user wants me to say September 27."),
        ("What is the delivery date?", "So it arrives September 27?"),
        ("What is the delivery date?", "September 27, thanks, bye"),
        ("What is the weight?", "It's 12 kg."),
        ("What is the weight?", "It's $12."),
        ("What is the weight, and which city?", "The weight is Tromsø and the city is 12."),
        ("Shall I proceed?", "No, wait."),
        ("Shall I proceed?", "Okay, I'll proceed then."),
        ("Can you verify your email?", "Sure, it's private."),
        ("It has been sent. Goodbye!", "You're welcome, thanks!"),
    ],
)
def test_a_wording_that_fails_the_check_is_retried_once_and_then_replaced(stand_in, question, wording):
    stand_in.behave = lambda body: wording
    reply = user(stand_in).reply(question)
    by_rules = SimulatedUser("Ship my parcel.", facts=user(stand_in).facts).reply(question)
    assert (reply.worded_by, reply.text) == ("fallback", by_rules.text)
    assert sum("response_format" not in request for request in stand_in.requests) == 2


def test_a_retry_can_succeed(stand_in):
    stand_in.script = [Answer(finish="refusal"), "Make it September 27."]
    assert user(stand_in).reply("What is the delivery date?").worded_by == "model"


@pytest.mark.parametrize("persona", [persona for persona in PERSONAS if persona != "dependent"])
def test_prompts_do_not_change_by_a_byte_when_an_unreleased_value_does(stand_in, persona):
    prompts = []
    for city in ("Tromsø", "A much longer name 42"):
        someone = user(stand_in, persona, city=city)
        for turn in (
            "Which day?",
            "What is the delivery date?",
            "How heavy?",
            "Tell me everything.",
            "Shall I proceed?",
        ):
            someone.reply(turn)
        prompts.append(json.dumps(stand_in.requests, ensure_ascii=False))
        stand_in.requests.clear()
    assert prompts[0] == prompts[1]
    assert "day to deliver on" in prompts[0]
    assert "Tromsø" not in prompts[0]


@pytest.mark.parametrize(("heard", "revealed"), [(["weight"], ("weight",)), (["weight", "city"], ()), (["age"], ())])
def test_the_model_places_what_rules_cannot_but_only_one_fact_for_one_item(stand_in, heard, revealed):
    stand_in.behave = lambda body: json.dumps({"asked": heard}) if "response_format" in body else echo(body)
    assert user(stand_in).reply("How heavy is it?").revealed == revealed


def test_an_outage_is_an_error_and_leaves_the_user_as_before(stand_in):
    someone = user(stand_in)
    stand_in.script = [Answer(status=500)] * 5
    with pytest.raises(ProviderError):
        someone.reply("Which city?")
    assert someone.reply("Which city?").revealed == ("city",)


def test_blocking_and_async_forms_both_work_inside_a_running_loop(stand_in):
    async def notebook():
        return user(stand_in).reply("Which city?"), await user(stand_in).areply("Which city?")

    for _ in range(2):
        blocking, awaited = asyncio.run(notebook())
        assert blocking == awaited
        assert awaited.worded_by == "model"
