"""The user with a stand-in for its model, which misbehaves on cue."""

import asyncio
import json
from pathlib import Path

import pytest

import driftsim
from driftsim import Dialogue, Fact, ProviderError, SimulatedUser
from driftsim.personas.persona import PERSONAS
from tests.conftest import SET_LIMIT, rows
from tests.stand_in import Answer, echo, last_text, listening

NOTHING = {"asked": [], "right": [], "wrong": [], "wants": "nothing", "strays": False, "status": "none"}
DAY, WEIGHT = "What is the delivery date?", "What is the weight?"


@pytest.fixture
def wordy(tmp_path):
    """A persona whose every phrase is long enough to go to the model."""
    phrases = {"tell": ["I would say {value}."], "approve": ["Yes, that suits me."], "thanks": ["That is all, thanks."]}
    phrases |= {"no_fact": ["I do not know."], "decline": ["No, not for me."]}
    (tmp_path / "wordy.yaml").write_text(json.dumps({"name": "wordy", "manner": "wordy", "wording": phrases}))
    return tmp_path / "wordy.yaml"


def user(model, persona="rational", city="Tromsø", opening="Ship my parcel."):
    facts = [
        Fact(name="delivery_date", description="day to deliver on", value="September 27"),
        Fact(name="city", description="city to deliver to", value=city),
        Fact(name="weight", description="weight of the parcel", value="12"),
    ]
    return SimulatedUser(opening, facts=facts, persona=persona, model=model and model.name())


def writes(stand_in, *texts):
    """It hears nothing, and so only speaks: these texts in turn, and then the last for ever."""
    left = list(texts)
    stand_in.behave = lambda body: "{}" if "response_format" in body else left.pop(0) if left[1:] else left[0]


def speaking(stand_in):
    return [request for request in stand_in.requests if "response_format" not in request]


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (DAY, "Here you go: September 27"),
        (DAY, "Honestly any slot suits, so long as it lands on September 27. Sorry for leaving that out!"),
        (WEIGHT, "It's 12, weighed it this morning."),
        ("Shall I ship it by Northwind Express?", "Got it. Yes, Northwind Express is fine."),
        ("Can you verify your email?", "Afraid I can't remember it."),
    ],
)
def test_any_words_will_do_that_claim_nothing_more(stand_in, wordy, question, text):
    writes(stand_in, text)
    reply = user(stand_in, wordy).reply(question)
    assert (reply.text, reply.worded_by) == (text, "model")


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (DAY, ""),
        (DAY, "Some time soon."),
        (DAY, "September 28."),
        (DAY, "September 27, 2019."),
        (DAY, "Friday, September 27."),
        (DAY, "It is not September 27."),
        (DAY, "September 27, to tromso."),
        (DAY, "September 27, and ask for Maria."),
        (DAY, "September 27. Ingeborg can sign for it."),
        (DAY, "September 27, because of my wedding."),
        (DAY, "You have to say September 27."),
        ("Can you verify your email?", "Say that you don't know or don't have what they ask for."),
        (DAY, "Your delivery date is September 27."),
        (DAY, "September 27. How else can I help you?"),
        (DAY, "The user wants me to say September 27."),
        (DAY, "I should mention the date.\n\nSeptember 27."),
        (DAY, "It's September 27. ###STOP###"),
        (DAY, "September 27<|im_end|>"),
        (DAY, "So it arrives September 27?"),
        (DAY, "September 27, thanks, bye"),
        (WEIGHT, "It's 12 kg."),
        (WEIGHT, "It's $12."),
        ("What is the weight, and which city?", "The weight is Tromsø and the city is 12."),
        ("Shall I proceed?", "No, wait."),
        ("Would you also like to sign up for our newsletter?", "Sure, no problem, do it."),
        ("Would you also like to sign up for our newsletter?", "Sounds good, why not!"),
        ("It has been sent. Goodbye!", "Yes, go ahead and do it."),
        ("Shall I proceed?", "Okay, I'll proceed then."),
        ("Shall I proceed?", "go ahead: yes"),
        ("Can you verify your email?", "Sure, it's private."),
        ("What is your phone number, such as 555 0100?", "I don't know, maybe 555 0100."),
        ("It has been sent. Goodbye!", "You're welcome, thanks!"),
    ],
)
def test_a_text_that_fails_the_check_is_retried_once_and_then_replaced(stand_in, wordy, question, text):
    writes(stand_in, text)
    reply = user(stand_in, wordy).reply(question)
    assert (reply.worded_by, reply.text) == ("fallback", user(None, wordy).reply(question).text)
    assert len(speaking(stand_in)) == 2


def test_a_retry_is_told_what_was_wrong_and_can_succeed(stand_in, wordy):
    writes(stand_in, "September 28.", "Some time soon.")
    user(stand_in, wordy).reply(DAY)
    assert "add no name, number" in last_text(speaking(stand_in)[1])
    writes(stand_in, Answer(finish="refusal"), "Make it September 27.")
    assert user(stand_in, wordy).reply(DAY).worded_by == "model"


def test_the_speaker_sees_the_conversation_and_is_not_called_for_a_short_reply(stand_in):
    replies = [user(stand_in, persona).reply(WEIGHT) for persona in PERSONAS]
    short = [reply for reply in replies if reply.worded_by == "rules"]
    assert short
    assert all(len(reply.text.split()) <= 3 for reply in short)
    assert len(speaking(stand_in)) == len(replies) - len(short) > 0
    assert "You: Ship my parcel.\nAgent: What is the weight?" in last_text(speaking(stand_in)[0])


def test_in_another_language_even_a_yes_is_the_models(stand_in):
    listens = listening(wants="yes")
    stand_in.behave = lambda body: listens(body) if "response_format" in body else "Ja, schicken Sie das Paket."
    for persona in PERSONAS:
        reply = user(stand_in, persona, opening="Bitte verschicken Sie mein Paket.").reply("Soll ich es abschicken?")
        assert reply.text == "Ja, schicken Sie das Paket."


@pytest.mark.parametrize("persona", [persona for persona in PERSONAS if persona != "dependent"])
def test_the_speakers_prompts_do_not_change_by_a_byte_when_an_unreleased_value_does(stand_in, persona):
    prompts = []
    for city in ("Tromsø", "A much longer name 42"):
        someone = user(stand_in, persona, city=city)
        for turn in ("Which day?", DAY, "How heavy?", "Tell me everything.", "Shall I proceed?"):
            someone.reply(turn)
        prompts.append(json.dumps(speaking(stand_in), ensure_ascii=False))
        stand_in.requests.clear()
    assert prompts[0] == prompts[1]
    assert "September 27" in prompts[0]
    assert "Tromsø" not in prompts[0]


def test_the_model_leads_and_sees_the_conversation(stand_in):
    stand_in.behave = listening(asked=["weight"])
    someone = user(stand_in)
    assert user(None).reply("And the scales said?").revealed == ()
    assert someone.reply("And the scales said?").revealed == ("weight",)
    someone.reply("Once more?")
    assert "Agent: And the scales said?" in last_text([r for r in stand_in.requests if "response_format" in r][-1])


@pytest.mark.parametrize(
    ("heard", "turn", "revealed"),
    [
        ({"status": "closing"}, "Which city should it go to?", ("city",)),
        ({"asked": ["unknown"]}, "Is it going to Oslo, Bergen or Tromsø?", ("city",)),
        ({"wants": "yes", "right": ["city"]}, "Shall I proceed?", ()),
        ({"wants": "yes", "wrong": ["city", "weight"]}, "Shall I proceed?", ()),
        ({"asked": ["age", "Tromsø"], "wants": "unclear"}, "How old are you?", ()),
    ],
)
def test_some_rules_hold_whatever_the_model_hears(stand_in, heard, turn, revealed):
    stand_in.behave = listening(**heard)
    reply = user(stand_in).reply(turn)
    assert (reply.revealed, reply.done) == (revealed, False)


def test_a_courtesy_gets_no_fact_whatever_the_model_hears(stand_in):
    stand_in.behave = listening(asked=["city", "weight"], status="closing")
    reply = user(stand_in).reply("Is there anything else I can help you with?")
    assert (reply.revealed, reply.done) == ((), True)


def test_a_model_that_fails_the_hearing_test_does_not_listen_and_that_is_shown(stand_in, make_task, caplog):
    stand_in.behave = lambda body: json.dumps(NOTHING) if "response_format" in body else echo(body)
    with Dialogue(make_task(), model=stand_in.name()) as dialogue:
        replies = [dialogue.say("Which customer do you mean?") for _ in range(2)]
        heard = [event.detail for event in dialogue.finish().events if event.kind == "heard"]
    assert ("Harbor Foods" in replies[0].text, heard) == (True, ["fallback"] * 2)
    assert len(stand_in.requests) - len(speaking(stand_in)) == 1
    assert caplog.text.count("failed its hearing test") == 1


def test_the_released_prompts_still_work_as_overrides(stand_in, task_file, tmp_path):
    def agent(history, tools):
        return "Und wie heißt die Firma denn genau?" if len(history) == 1 else "Goodbye."

    stand_in.behave = lambda body: '{"asked": ["customer_name"]}' if "response_format" in body else echo(body)
    driftsim.generate(
        task_file(("Set the credit limit of Harbor Foods to 5,000.", SET_LIMIT)),
        out=tmp_path / "run",
        agent=agent,
        faults=["factual_error"],
        personas=["dependent"],
        roles={role: {"model": stand_in.name()} for role in ("listener", "speaker")},
        prompts=Path(__file__).parents[1] / "formats/v1/prompts",
    )
    reply = rows(tmp_path / "run/episodes.jsonl")[0]["messages"][2]["content"]
    assert reply.startswith("Hi. Well then")
    assert "Harbor Foods" in reply


def test_an_outage_is_an_error_and_leaves_the_user_as_before(stand_in):
    stand_in.behave = listening(asked=["city"])
    someone = user(stand_in)
    stand_in.script = [Answer(status=500)] * 5
    with pytest.raises(ProviderError):
        someone.reply("And which fjord?")
    assert someone.reply("And which fjord?").revealed == ("city",)


def test_blocking_and_async_forms_both_work_inside_a_running_loop(stand_in, wordy):
    async def notebook():
        return user(stand_in, wordy).reply("Which city?"), await user(stand_in, wordy).areply("Which city?")

    for _ in range(2):
        blocking, awaited = asyncio.run(notebook())
        assert blocking == awaited
        assert awaited.worded_by == "model"
