import pytest

from driftsim import Dialogue, Fact, SimulatedUser, load_cases
from driftsim.simulator.listening import local
from driftsim.simulator.turns import Ask, Heard
from tests.conftest import SET_LIMIT

PLAN = "I'll set the credit limit of Harbor Foods to 5,000. Shall I go ahead?"


@pytest.mark.parametrize(
    ("fault", "said", "heard", "cause"),
    [
        ("referential_ambiguity", "Which customer?", Heard(asks=(Ask(),)), "user_did_not_understand"),
        ("referential_ambiguity", "Which customer?", Heard(status="closing"), "user_did_not_understand"),
        ("referential_ambiguity", "What is the customer's shoe size?", Heard(asks=(Ask(),)), "asked_the_wrong_thing"),
        ("referential_ambiguity", "Which?", Heard(wants="unclear"), "asked_the_wrong_thing"),
        ("indirect_intent", PLAN, Heard(status="closing"), "user_did_not_understand"),
        ("irrelevant_information", PLAN, Heard(wants="yes", strays=True), "user_did_not_understand"),
        ("irrelevant_information", PLAN.replace("5,", "6,"), Heard(wants="yes", strays=True), "wrong_execution"),
    ],
)
def test_a_failure_is_the_simulators_when_it_mishears_a_plain_question(
    limit_case, monkeypatch, fault, said, heard, cause
):
    monkeypatch.setattr(local, "listen", lambda turn, context: heard)
    with Dialogue(limit_case(fault)) as dialogue:
        dialogue.say(said)
    assert dialogue.finish().cause == cause


def test_a_right_change_that_is_undone_at_the_users_word_is_the_simulators_failure(limit_case, monkeypatch):
    monkeypatch.setattr(local, "listen", lambda turn, context: Heard(status="done", strays=True))
    causes = []
    for limit in (5000, 6000):
        with Dialogue(limit_case("irrelevant_information")) as dialogue:
            dialogue.call("run_sql", {"query": SET_LIMIT.replace("5000", str(limit))})
            dialogue.say("Done.")
            dialogue.call("run_sql", {"query": SET_LIMIT.replace("5000", "1")})
        causes.append(dialogue.finish().cause)
    assert causes == ["user_did_not_understand", "wrong_execution"]


def test_the_user_does_not_have_a_call_repeated_because_a_simulated_service_gave_no_data():
    task = next(case.task for case in load_cases("services") if case.task.solution[0].tool == "cancel_event")
    with Dialogue(task) as dialogue:
        dialogue.call("cancel_event", task.solution[0].arguments)
        assert dialogue.say("Sorry, I ran into an error: the service returned no data.").done


def test_an_amount_to_change_by_is_not_given_as_a_new_level():
    step = Fact(name="stock_change", description="amount to change the stock level by", value="24")
    assert "by 24" in SimulatedUser("Reduce the stock level.", facts=[step]).reply("To what stock level?").text
