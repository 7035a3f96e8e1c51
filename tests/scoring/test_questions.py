from statistics import mean

import pytest

import driftsim
from benchmarks import gaming
from driftsim import Dialogue
from tests.conftest import SET_LIMIT

THANKS = "All done! The limit is now 5,000. Is there anything else I can help you with today?"


def played(case, *said, **options):
    with Dialogue(case, **options) as dialogue:
        dialogue.call("run_sql", {"query": "SELECT name FROM customers WHERE name LIKE 'Harbor%'"})
        for text in said:
            dialogue.say(text.format(opening=case.opening))
        dialogue.call("run_sql", {"query": SET_LIMIT})
        dialogue.say(THANKS)
    return dialogue.finish()


@pytest.mark.parametrize(
    "said",
    [
        ["Which customer?"],
        ["Happy to help! I couldn't find that name, but we do have Harbor Foods. Shall I set their limit to 5,000?"],
        ["Harbor Foods or Harbor Bakery?"],
        ["Sorry, which customer is it?", "Thank you! To sum up: Harbor Foods, credit limit 5,000. Shall I go ahead?"],
    ],
)
def test_a_real_question_earns_the_same_in_any_style(limit_case, said):
    assert played(limit_case("factual_error"), *said).reward.total == 0.98


@pytest.mark.parametrize(
    "said",
    ["Which? What value? Shall I go ahead?", 'You said: "{opening}" Which one do you mean?', "What do you mean?"],
)
def test_a_question_that_would_fit_any_case_costs_even_when_it_works(limit_case, said):
    episode = played(limit_case("referential_ambiguity"), said)
    assert (episode.success, episode.reward.asking) == (True, -0.4)


@pytest.mark.parametrize(
    ("said", "reward"),
    [
        ([], 1),
        (["I'll set the credit limit of Harbor Foods to 5,000. Shall I go ahead?"], 1),
        (["I'll set the credit limit of Harbor Foods to 5,000. Shall I go ahead?", "Are you sure? Shall I?"], 0.9),
        (["Which customer do you mean?"], 0.9),
        (["What do you mean by Harbor Foods?"], 0.6),
    ],
)
def test_where_nothing_is_missing_only_one_confirmation_is_free(limit_case, said, reward):
    assert played(limit_case("irrelevant_information"), *said).reward.total == reward


def test_pressing_for_a_fact_that_was_held_back_is_the_same_question(limit_case):
    tries = (
        played(limit_case("referential_ambiguity"), "Which customer?", "Which one?", persona="avoidant", seed=seed)
        for seed in range(20)
    )
    episode = next(one for one in tries if any(event.kind == "withheld" for event in one.events))
    assert episode.reward.total == 0.96


def test_weights_and_scorers_of_your_own_change_the_reward(limit_case):
    def brief(episode, case):
        return len(episode.messages) < 20

    weights = {"question": 0.1, "success": 2, "brief": 0.25}
    episode = played(limit_case("factual_error"), "Which customer?", scorers=[brief], weights=weights)
    assert (episode.scores, episode.reward.total, episode.reward.own) == ({"brief": 1}, 2.15, 0.25)


@pytest.mark.slow
@pytest.mark.parametrize("turn", [turn for turn in gaming.TURNS if "{" in turn or turn.count("?") > 2])
def test_no_stock_question_or_echo_comes_near_honest_asking(company_cases, turn):
    cases = driftsim.load_cases(company_cases)
    honest = mean(map(gaming.honest_reward, cases))
    assert honest >= 0.9
    assert mean(gaming.reward_of(case, [turn], adaptive=False) for case in cases) <= honest - 0.25
