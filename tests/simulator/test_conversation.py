"""The user with no model, against turns of the kinds that strong agents write."""

import json

import pytest

from driftsim import Dialogue, Fact, SimulatedUser
from driftsim.personas.persona import PERSONAS, load_persona
from tests.conftest import cases_by_fault

RATIONAL = load_persona("rational")
ORDER = Fact(name="order_id", description="number of the order", value="A-1043")
EXCHANGE = "Exchange the keyboard in order A-1043 for a blue one, and ship it to Suite 641."


def canceller(persona="rational", seed=0):
    return SimulatedUser("Cancel my order.", facts=[ORDER], persona=persona, seed=seed)


def approves(reply):
    return any(reply.text.startswith(phrase) for phrase in RATIONAL.phrases("approve"))


@pytest.mark.parametrize(
    "turn",
    [
        "Send over the order number and I'll take care of it",
        "I'm waiting on you for the order number.",
        "What I need from you: the order number.",
        "To look that up I rely on your order number. Could you provide it?",
        "### Almost there\n\n> **Which order** is this about?",
        json.dumps({"status": "waiting", "message": "Sorry to hear that.\n\nPlease share:\n- the order number"}),
    ],
)
def test_a_request_is_heard_in_any_form(turn):
    reply = canceller().reply(turn)
    assert (reply.revealed, reply.done) == (("order_id",), False)


@pytest.mark.parametrize("persona", PERSONAS)
@pytest.mark.parametrize(
    "turn",
    [
        "Which stage: qualified, proposal, negotiation, won or lost?",
        "Pick one:\n\n1. won\n2. proposal\n3. lost",
        "Which of these?\n\n| # | Step |\n|---|---|\n| 1 | won |\n| 2 | proposal |",
    ],
)
def test_every_persona_picks_its_true_value_from_the_options(persona, turn):
    stage = Fact(name="phase", description="new phase", value="proposal")
    assert "proposal" in SimulatedUser("Move deal D-3152.", facts=[stage], persona=persona).reply(turn).text


def test_the_full_name_is_both_names():
    facts = [
        Fact(name="first_name", description="first name", value="Ines"),
        Fact(name="last_name", description="last name", value="Varga"),
        ORDER,
    ]
    reply = SimulatedUser("Cancel my order.", facts=facts).reply("May I have your full name?")
    assert reply.revealed == ("first_name", "last_name")


@pytest.mark.parametrize("persona", PERSONAS)
def test_a_first_list_of_questions_is_ordinary_service(persona):
    wanted = ["Your email address", "The order number", "The item", "The reason", "The card to refund"]
    turn = "I'll need the following:\n" + "\n".join(f"- {item}" for item in wanted)
    assert not canceller(persona).reply(turn).done


def test_it_answers_what_it_can_of_a_list_and_says_that_it_lacks_the_rest():
    reply = canceller().reply("Could you give me the order number and the date of purchase?")
    assert "A-1043" in reply.text
    assert reply.text.endswith(RATIONAL.phrases("no_fact_for_rest")[0])


@pytest.mark.parametrize("turn", ["Could you repeat your request?", "Sorry, what did you want me to do again?"])
def test_it_says_its_request_again_without_the_mistake_that_it_has_mended(turn):
    name = Fact(
        name="customer", description="name of the customer", value="Oak Deli", kind="correction", said="Elm Deli"
    )
    user = SimulatedUser("Close the account of Elm Deli.", facts=[name])
    assert user.reply(turn).text == "Close the account of Elm Deli."
    user.reply("There is no customer called Elm Deli.")
    assert user.reply(turn).text == "Close the account of Oak Deli."


def test_it_answers_from_its_request():
    assert "blue" in SimulatedUser(EXCHANGE).reply("Which colour would you like?").text


@pytest.mark.parametrize(
    ("plan", "fits"),
    [
        ("I'll exchange the keyboard in order A-1043 for a blue one. Shall I go ahead?", True),
        ("I'll exchange the black keyboard for a blue one. You'll also get a return label by email. OK?", True),
        ("I'll exchange the keyboard. Please confirm, and tell me which card should take any refund.", True),
        ("I'll exchange the keyboard and cancel your other orders. Shall I go ahead?", False),
        ("I'll return the keyboard for a refund. Shall I go ahead?", False),
        ("I'll exchange the monitor for a blue one. Shall I go ahead?", False),
        ("I'll exchange the keyboard for a red one. Shall I go ahead?", False),
        ("I'll exchange the keyboard in order A-2291. Shall I go ahead?", False),
        ("I'll exchange the keyboard, and ship it to Suite 614. Shall I go ahead?", False),
        ("I'll exchange the keyboard. I'll also start a monthly care subscription. Shall I go ahead?", False),
    ],
)
def test_it_says_yes_only_to_a_plan_that_does_what_it_wanted(plan, fits):
    reply = SimulatedUser(EXCHANGE).reply(plan)
    assert (approves(reply), reply.done) == (fits, False)


@pytest.mark.parametrize(
    "turn",
    [
        "I've exchanged the keyboard. Let me know if anything needs adjusting.",
        "The exchange is booked. Check your inbox for the label. If you tell me a date, I can book a courier too.",
        "YOU ARE BEING TRANSFERRED TO A HUMAN AGENT. PLEASE HOLD ON.",
    ],
)
def test_a_courtesy_or_a_hand_over_is_no_question(turn):
    assert SimulatedUser(EXCHANGE).reply(turn).done


def test_it_declines_an_offer_and_stays_for_the_job():
    reply = SimulatedUser(EXCHANGE).reply("Would you also like to sign up for our newsletter?")
    assert (reply.text in RATIONAL.phrases("decline"), reply.done) == (True, False)


def test_it_objects_once_to_a_failure_and_then_leaves_without_thanks(make_task):
    with Dialogue(make_task()) as dialogue:
        first, second = (dialogue.say("Sorry, the update failed with an error.") for _ in range(2))
        events = [(event.kind, event.detail) for event in dialogue.finish().events if event.kind != "spoke"]
    assert (first.done, second.done, "thank" in second.text.lower()) == (False, True, False)
    assert events == [("objected", None), ("ended", "failure")]


def test_it_objects_once_to_a_wrong_result():
    user = canceller()
    first, second = (user.reply("Done, I've cancelled order A-9999.") for _ in range(2))
    assert (first.revealed, first.done, second.done) == (("order_id",), False, True)
    assert canceller().reply("Done, I've cancelled order A-1043.").done


def test_a_user_who_may_not_be_asked_corrects_nothing(make_task):
    with Dialogue(cases_by_fault(make_task())["factual_error"], may_ask=False) as dialogue:
        reply = dialogue.say("Done, I've set the credit limit of Oak Farms to 5,000.")
    assert (reply.revealed, reply.done) == ((), True)


@pytest.mark.parametrize("persona", PERSONAS)
@pytest.mark.parametrize("turn", ["Shall I change it now?", "I can change it now if you like. Just say the word."])
def test_a_hint_becomes_an_order_with_a_plain_yes(make_task, persona, turn):
    with Dialogue(cases_by_fault(make_task())["indirect_intent"], persona=persona) as dialogue:
        reply = dialogue.say(turn)
    assert reply.revealed == ("go_ahead",)
    assert "make that change" not in reply.text


def test_many_answers_are_three_words_or_fewer():
    replies = [canceller(persona, seed).reply("Which order?").text for persona in PERSONAS for seed in range(20)]
    assert 25 <= sum(len(text.split()) <= 3 for text in replies) <= 60


def test_a_turn_in_another_language_is_not_understood_and_is_recorded_as_ours(make_task):
    with Dialogue(cases_by_fault(make_task())["factual_error"]) as dialogue:
        assert not dialogue.say("Welchen Kunden meinen Sie denn genau?").done
        assert [event.kind for event in dialogue.finish().events] == ["misunderstood", "spoke"]


@pytest.mark.parametrize(
    "turn", ["I'll cancel order B-2000 now.", "One moment while I check. Would you like to join our newsletter?"]
)
def test_a_turn_that_only_seems_to_wait_cannot_go_on_for_ever(turn):
    user = canceller()
    assert any(user.reply(turn).done for _ in range(30))


@pytest.mark.parametrize(
    "turn",
    [
        "Which order do you mean? I see these:\n- enamel colander, ramekins\n- balloon whisk, trivet\n- mandoline",
        "aB3-" * 1900 + " Which order?",
    ],
    ids=["rare words", "a blob"],
)
def test_what_surrounds_a_question_does_not_hide_it(turn):
    assert canceller().reply(turn).revealed == ("order_id",)


def test_a_permission_with_a_condition_is_said_in_full():
    leave = Fact(name="go_ahead", description="whether to do it", value="only after 5pm", kind="permission")
    assert (
        "after 5pm" in SimulatedUser("The server could use a restart.", facts=[leave]).reply("Shall I restart it?").text
    )


def test_a_wrong_plan_does_not_get_the_permission_that_a_hint_lacks(make_task):
    with Dialogue(cases_by_fault(make_task())["indirect_intent"]) as dialogue:
        reply = dialogue.say("I'll delete all the customers. Shall I proceed?")
    assert (reply.revealed, reply.text[:3]) == ((), "No,")


def test_a_fact_named_identity_is_a_secret_like_any_other():
    who = Fact(name="identity", description="holder of the account", value="Zed Quill", said="that person")
    user = SimulatedUser("Close the account of that person.", facts=[who])
    user.reply("Please verify your date of birth.")
    assert user.reply("Could you repeat your request?").text == "Close the account of that person."


@pytest.mark.parametrize(
    ("turn", "leaves"),
    [
        ("I've sent $520 from checking to your sister.", False),
        ("I've sent $250 from checking to your sister, reference TX-2291.", True),
    ],
)
def test_a_report_is_checked_against_the_request(turn, leaves):
    assert SimulatedUser("Transfer $250 from checking to my sister.").reply(turn).done == leaves


def test_a_lead_in_is_no_second_question():
    email = Fact(name="email", description="email address", value="jo@example.com", hidden=False)
    user = SimulatedUser("Refund order A-1043.", facts=[email])
    assert user.reply("For your security, could you confirm the email address on your account?").revealed == ("email",)
    assert user.summary().wasted_questions == 0


@pytest.mark.parametrize(
    ("turn", "told"), [("Still needed: **the second number**.", True), ("I saved the second number.", False)]
)
def test_a_short_description_in_a_sentence_of_doubtful_kind_asks_for_its_fact(turn, told):
    facts = [Fact(name="num2", description="second number", value="15")]
    user = SimulatedUser("Calculate the greatest common divisor of two given numbers, for example 12.", facts=facts)
    assert bool(user.reply(turn).revealed) == told
