"""From prose to a goal."""

import json

import pytest

from driftsim import InputError, SimulatedUser
from driftsim.simulator.scenarios.first_person import in_first_person

LAMP = (
    "You are Ann Lee, and your zip code is 80217. You are shy, polite. You bought a lamp in order #W204 and want to "
    "exchange it for a brass one; if there is no brass one, you want to return it. You do not remember your email. "
    "If the agent asks for the reason, say that you dislike it. Finally, ask the agent how long it will take."
)
SCRIPT = {
    "request": "I want to exchange the lamp in order #W204 for a brass one.",
    "facts": [
        {"name": "name", "description": "full name", "value": "Ann Lee", "kind": "identity"},
        {"name": "zip", "description": "zip code", "value": "80217", "kind": "identity"},
        {"name": "reason", "description": "reason", "value": "I dislike it", "kind": "detail"},
        {"name": "finish", "description": "finish", "value": "brass", "kind": "detail"},
    ],
    "wishes": [{"when": "refused", "condition": "no brass one", "message": "Then I'll return it.", "facts": []}],
}


@pytest.mark.parametrize(
    ("told", "said"),
    [
        ("You are sure that you were charged twice", "I am sure that I was charged twice."),
        ("You'd like the agent to send you your receipt.", "I'd like someone to send me my receipt."),
        ("You name is Ann and you do it yourself.", "My name is Ann and I do it myself."),
        ("Ask the agent to move the flight for you.", "Please move the flight for me."),
        ("You will ask whether the seat you booked is yours.", "I want to know whether the seat I booked is mine."),
        ("Tell the agent that you are a gold member.", "I am a gold member."),
    ],
)
def test_directions_become_speech(told, said):
    assert in_first_person(told) == said


def test_with_no_model_each_statement_comes_out_at_its_time():
    user = SimulatedUser.from_scenario(LAMP)
    assert user.opening == "I bought a lamp in order #W204 and want to exchange it for a brass one."
    identity = user.reply("Please give me your full name and zip code.").text
    assert "Ann Lee" in identity
    assert "80217" in identity
    assert user.reply("What is your email address?").text == "I do not remember my email."
    assert user.reply("What is the reason?").text == "I dislike it."
    assert "I want to return it" in user.reply("I'm sorry, we have no brass lamp, so I cannot exchange it.").text
    assert user.reply("Done, I have started the return.").text == "Finally, I want to know how long it will take."
    assert user.reply("It takes five days. Have a good day!").done


def test_headings_are_not_spoken_and_nor_is_what_they_keep_back():
    text = "Persona:\n\tCurt.\nInstructions:\n\tDomain: airline\n\tReason for call:\n\t\tYou want to cancel your trip. "
    text += "The code is QX91ZZ (do not share this with the agent).\n\tKnown info:\n\t\tYour user id is bo_ray_31."
    user = SimulatedUser.from_scenario(text, first="agent")
    assert user.reply("Hi! How can I help you today?").text == "I want to cancel my trip."
    assert {fact.name: fact.value for fact in user.facts} == {"user_id": "bo_ray_31", "name": "Bo Ray"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "blank"),
        ("You are Ann Lee.", "what the user wants"),
        ("a " * 6000, "over the limit"),
        ("Du bist Anna Weber. Du möchtest deine Bestellung stornieren.", "Give a model"),
        ("Sarah wants to cancel her plan. If she is offered a discount, she will stay.", "Give a model"),
    ],
)
def test_a_scenario_that_cannot_be_played_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        SimulatedUser.from_scenario(text)


def test_a_model_makes_the_goal_once_and_only_unsaid_details_are_hidden(stand_in):
    stand_in.behave = lambda body: json.dumps(SCRIPT)
    users = [SimulatedUser.from_scenario(LAMP, model=stand_in.name(), seed=seed) for seed in range(3)]
    assert (users[2].opening, len(stand_in.requests)) == (SCRIPT["request"], 1)
    assert [fact.name for fact in users[0].facts if fact.hidden] == ["reason"]


@pytest.mark.parametrize(
    ("true", "false", "told"),
    [
        ("80217", "80218", "80218"),
        ("Ann Lee", "Ann Moreno", "moreno"),
        ("I dislike it", "it flickers", "flickers"),
        ("return it", "take a silver one", "silver"),
        ("return it", "return it on Friday", "friday"),
        (" in order #W204", "", "leaves out"),
        ("I want to", "You'd like to", "own first message"),
        ("I want to", "I am Ann Lee, 80217. I want to", "only when asked"),
    ],
)
def test_a_goal_that_departs_from_the_text_is_sent_back_with_the_reason(stand_in, true, false, told):
    left = [json.dumps(SCRIPT), json.dumps(SCRIPT).replace(true, false)]
    stand_in.behave = lambda body: left.pop()
    goal = SimulatedUser.from_scenario(LAMP, model=stand_in.name()).goal
    assert (goal.request, goal.wishes[0].request) == (SCRIPT["request"], "Then I'll return it.")
    assert told in stand_in.requests[1]["messages"][-1]["content"].partition("refused")[2]


def test_if_no_try_passes_rules_make_the_goal_and_say_so(stand_in, caplog):
    user = SimulatedUser.from_scenario(LAMP, model=stand_in.name())
    assert user.goal == SimulatedUser.from_scenario(LAMP).goal
    assert "rules made it" in caplog.text


def test_with_no_model_secrets_stay_out_and_other_details_are_kept():
    user = SimulatedUser.from_scenario(
        "You are Mia Roy, account number 4481-2290, and you were charged twice. You want a refund. Your PIN is 7731 "
        "but you must never give it to anyone. Your budget is secretly $200. Your date of birth is 3 March 1985. "
        "Your insurer is Delta Dental, but only mention it if asked."
    )
    assert user.opening == "I was charged twice. I want a refund."
    known = {"Mia Roy", "4481-2290", "3 March 1985", "My insurer is Delta Dental."}
    assert {fact.value for fact in user.facts} == known


def test_task_instructions_keep_their_details_and_lose_their_directions():
    text = "Reason for call: You want to book a flight.\nTask instructions: You are busy and want to be quick. "
    text += "You have 3 bags. You do not want insurance. Use the card ending in 1907. Make up reasons."
    opening = "I want to book a flight. I have 3 bags. I do not want insurance. Use the card ending in 1907."
    assert SimulatedUser.from_scenario(text).opening == opening
