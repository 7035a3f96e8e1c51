import pytest

from driftsim import Dialogue
from driftsim.simulator.listening import local
from driftsim.simulator.turns import Ask, Heard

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
