"""Users with several things to say, heard by rules and by a stand-in for a model."""

import json

import pytest

from driftsim import Goal, InputError, SimulatedUser
from tests.stand_in import last_text, listening

DONE, REFUSED = "Done, it has been cancelled.", "I'm sorry, but our policy does not allow me to do that."
CONFIRM = "I will cancel order A-1043. Shall I go ahead?"
HEARD = {"asked": [], "picks": [], "wrong": [], "due": [], "overlooked": [], "wants": "nothing", "status": "none"}


def user(*wishes, model=None, **rest):
    goal = Goal(**{"request": "Cancel order A-1043.", "wishes": wishes} | rest)
    return SimulatedUser.from_goal(goal, model=model and model.name())


def hears(stand_in, **heard):
    stand_in.behave = listening(**HEARD | heard)


def test_wishes_come_one_at_a_time_and_the_user_leaves_after_the_last():
    ann = user({"request": "Now block my card.", "when": "next"}, {"request": "What is my balance?", "when": "next"})
    replies = [ann.reply(turn) for turn in (DONE, REFUSED, "Your balance is $40.")]
    assert [reply.text for reply in replies[:2]] == ["Now block my card.", "What is my balance?"]
    assert [reply.done for reply in replies] == [False, False, True]


def test_a_wish_that_waits_for_success_is_dropped_after_a_refusal():
    assert user({"request": "Now send me the receipt.", "when": "done"}).reply(REFUSED).done


def test_they_push_back_as_often_as_the_goal_says_and_then_fall_back():
    ann = user(*({"request": text, "when": "refused"} for text in ("Please try.", "I insist.", "Then return it.")))
    assert [ann.reply(REFUSED).text for _ in range(3)] == ["Please try.", "I insist.", "Then return it."]
    assert ann.reply(REFUSED).done


def test_a_fallback_stays_unsaid_if_its_request_is_met_and_does_not_serve_a_later_one():
    ann = user({"request": "Then return it.", "when": "refused"}, {"request": "Now block my card.", "when": "next"})
    assert ann.reply(DONE).text == "Now block my card."
    assert ann.reply(REFUSED).done


def test_a_change_of_mind_withholds_the_yes_and_then_the_new_value_is_the_right_one():
    new = {"name": "order", "description": "order", "value": "B-77", "said": "A-1043", "options": ["A-1043"]}
    ann = user({"request": "Wait, make that B-77.", "when": "confirm", "facts": [new]})
    reply = ann.reply(CONFIRM)
    assert (reply.text, reply.revealed) == ("Wait, make that B-77.", ("order",))
    assert "B-77" in ann.fork().reply(CONFIRM).text
    assert ann.reply("I will cancel order B-77. Shall I go ahead?").text.startswith(("Yes", "Co"))


def test_what_they_do_not_know_is_said_as_it_stands():
    unknown = {"name": "email", "description": "email address", "value": "I lost my email.", "kind": "statement"}
    assert user(facts=[unknown | {"hidden": False}]).reply("What is your email address?").text == "I lost my email."


def test_a_goal_is_stored_edited_and_played_again(tmp_path):
    goal = user({"request": "Then return it: 007, no.", "when": "refused", "condition": "no"}).goal
    goal.save(path := tmp_path / "goal.yaml")
    assert Goal.load(path) == goal
    path.write_text(path.read_text().replace("return", "exchange"))
    assert SimulatedUser.from_goal(path).reply(REFUSED).text == "Then exchange it: 007, no."
    path.write_text(path.read_text().replace("refused", "sometimes"))
    with pytest.raises(InputError, match=r"goal\.yaml: not a valid goal: field 'wishes\.0\.when'"):
        Goal.load(path)


def test_a_model_judges_conditions_and_the_speaker_sees_no_wish_nor_the_scenario(stand_in):
    wish = {"request": "Then a Zanzibar lamp.", "when": "condition", "condition": "brass is out"}
    ann = user(wish, model=stand_in, scenario="You secretly like Zanzibar.")
    hears(stand_in, asked=["unknown"])
    assert "Zanzibar" not in ann.reply("What is the serial number?").text
    hears(stand_in, due=[1, 9], wants="yes")
    assert ann.reply("We have no brass. Shall I send a steel one?").text == "Then a Zanzibar lamp."
    spoken = [request for request in stand_in.requests if "response_format" not in request]
    assert spoken
    assert "Zanzibar" not in json.dumps(spoken)


@pytest.mark.parametrize(("pick", "is_said"), [("ordered by mistake", True), ("Zanzibar", False), ("ist", False)])
def test_a_pick_is_said_only_if_it_is_whole_words_of_the_agents(stand_in, pick, is_said):
    hears(stand_in, picks=[pick])
    ann = user(model=stand_in, scenario="You secretly like Zanzibar.")
    reply = ann.reply("Is the reason **no longer needed** or **ordered by mistake**?")
    assert (pick in reply.text, reply.done) == (is_said, False)


def test_a_pick_that_is_a_hidden_fact_releases_it(stand_in):
    hears(stand_in, picks=["your gift card"])
    ann = user(model=stand_in, scenario="s", facts=[{"name": "refund", "description": "refund", "value": "gift card"}])
    assert ann.reply("Shall it go to PayPal or your gift card?").revealed == ("refund",)


def test_they_bring_up_what_was_overlooked_and_give_up_in_the_end(stand_in):
    hears(stand_in, status="done", overlooked=[2])
    ann = user(model=stand_in, scenario="s", request="Cancel order A-1043. Tell me the refund.")
    replies = [ann.reply("I have cancelled it.") for _ in range(4)]
    assert all("Tell me the refund" in reply.text for reply in replies[:3])
    assert [reply.done for reply in replies] == [False, False, False, True]
    assert "2. Tell me the refund." in last_text(next(r for r in stand_in.requests[::-1] if "response_format" in r))


SIX = {"name": "size", "description": "number of people", "value": "6"}


@pytest.mark.parametrize("new", [[], [SIX]])
def test_after_a_change_of_mind_the_new_plan_is_approved(new):
    wish = {"request": "Actually, make it 6 people.", "when": "confirm", "facts": new}
    old = [SIX | {"value": "4", "hidden": False}] * len(new)
    ann = user(wish, request="Book a table for 4 on Friday at 7pm.", facts=old)
    ann.reply("A table for 4 on Friday at 7pm. Shall I book it?")
    assert ann.fork().reply("A table for 8 on Friday at 7pm. Shall I book it?").text.startswith("No")
    assert not ann.reply("A table for 6 on Friday at 7pm. Shall I book it?").text.startswith("No")
    assert ann.reply("Booked for 6.").done


def test_a_question_sets_off_no_fallback_and_the_opening_is_remembered_after_one():
    zip_code = {"name": "zip", "description": "zip code", "value": "80217", "hidden": False}
    ann = user({"request": "Please try.", "when": "refused", "condition": "no lamp is in stock"}, facts=[zip_code])
    assert "try" not in ann.reply("I can't find your account without a zip code. What is your zip code?").text
    assert ann.reply("I'm sorry, no lamp is in stock.").text == "Please try."
    assert "A-1043" in ann.reply("What's the order number?").text


def test_a_refusal_drops_only_the_wishes_that_depend_on_it():
    ann = user({"request": "Now send a receipt."}, {"request": "When do you open?", "when": "next"})
    assert ann.reply(REFUSED).text == "When do you open?"
    assert ann.reply("We open at nine. Have a good day!").done


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("request: ' '", "blank"),
        ("{request: Hi, wishes: [{request: More, when: condition}]}", "has no `condition`"),
        ("{request: Hi, wishes: [{request: More, when: read_back}]}", "the old value"),
    ],
)
def test_a_goal_that_could_not_be_played_as_written_is_refused(tmp_path, text, cause):
    (tmp_path / "goal.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        Goal.load(tmp_path / "goal.yaml")


def test_a_pick_that_only_shares_a_word_with_a_hidden_fact_does_not_release_it(stand_in):
    hears(stand_in, picks=["the blue lamp"])
    refund = {"name": "refund", "description": "refund", "value": "my blue gift card"}
    reply = user(model=stand_in, scenario="s", facts=[refund]).reply("Is it the blue lamp or the red lamp?")
    assert ("the blue lamp" in reply.text, "gift" in reply.text, reply.revealed) == (True, False, ())


@pytest.mark.parametrize("heard", [{"picks": ["red"]}, {"status": "done", "wants": "yes"}])
def test_they_leave_an_agent_that_goes_round_in_circles(stand_in, heard):
    hears(stand_in, **heard)
    ann = user(model=stand_in, scenario="s")
    assert any(ann.reply("I have cancelled it. Is red or blue fine?").done for _ in range(30))
