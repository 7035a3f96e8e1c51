import pytest

from benchmarks import listener


def test_micro_f1_pools_the_counts():
    pairs = [({"a"}, {"a", "b"}), ({"c", "d", "e"}, {"c"})]
    assert listener.micro_f1(pairs) == pytest.approx((2 / 4, 2 / 3, 4 / 7))


@pytest.mark.parametrize("load", [listener.sgd, listener.agent_turns])
def test_the_listener_understands_questions_that_it_was_not_tuned_on(public, load):
    questions = load(public / "questions", tuning=False)
    assert listener.micro_f1((listener.hear(question), question.asked) for question in questions)[2] >= 0.80
