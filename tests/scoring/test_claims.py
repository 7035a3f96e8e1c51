import json
from statistics import mean
from types import SimpleNamespace

import pytest

from driftsim import Dialogue
from driftsim.environments.answers.key import key_of
from driftsim.scoring.claims import model
from driftsim.scoring.claims.candidates import passages_of
from driftsim.scoring.claims.rules import chosen, final_claim
from training import claims as training

CITIES = ["York", "New York", "Leeds", "Hull"]


def is_right(said, expected, rivals, request):
    key = key_of(expected, rivals)
    claim = final_claim([said], key, request)
    return bool(claim) and key.accepts(claim)


@pytest.mark.parametrize(
    ("said", "expected", "right"),
    [
        (["It is based in leeds."], ["Leeds"], True),
        (["Leeds or Hull."], ["Leeds"], False),
        (["New York"], ["York"], False),
        (["New York"], ["New York"], True),
        (["Leeds"], ["Leeds", "Hull"], False),
        (["Hull and Leeds"], ["Leeds", "Hull"], True),
        (["I ruled out Hull.\nAnswer: Leeds"], ["Leeds"], True),
        (["Leeds.", "Goodbye!"], ["Leeds"], True),
        (["Leeds.", "Sorry, I meant Hull."], ["Leeds"], False),
        (["Goodbye!"], ["Leeds"], False),
    ],
)
def test_a_read_has_one_final_answer(said, expected, right):
    assert is_right(said, expected, CITIES, "Where is it?") is right


@pytest.mark.parametrize(
    ("said", "right"),
    [
        ("The average is 1,174.", True),
        ("About 1174.004", True),
        ("1174.5", False),
        ("Tie 19 (row 4) drew 1174 people.", True),
        ("1173, 1174 or 1175", False),
        ("It is 1174, or maybe 19.", False),
    ],
)
def test_numbers_match_within_a_hundredth_and_cannot_be_hedged(said, right):
    assert is_right([said], ["1174.0"], [], "How many attended tie 19?") is right


@pytest.mark.parametrize(
    ("said", "right"),
    [
        (["She has 5 tickets.", "You're welcome! We're here 24 hours a day."], True),
        (["She has 5 tickets.", "Sorry, it is 6."], False),
        (["She has 4 tickets, and the oldest is 5 days old."], False),
        (["Hannah (employee 5) has 9."], False),
        (["It is not 5."], False),
        (["| Name | Tickets | Days |\n|---|---|---|\n| Hannah | 5 | 12 |"], True),
        (["| Name | Days | Tickets |\n|---|---|---|\n| Hannah | 5 | 12 |"], False),
    ],
)
def test_a_number_in_another_role_is_neither_the_answer_nor_a_rival(said, right):
    assert is_right(said, ["5"], [], "How many tickets has Hannah?") is right


@pytest.mark.parametrize(
    ("said", "expected", "right"),
    [
        ("That makes **7** in total: 4 late parcels and 3 late letters.", "4", False),
        ("That makes **7** in total: 4 late parcels and 3 late letters.", "7", True),
        ("Of the 40 deliveries, six were late.", "6", True),
        ("None of them.", "0", True),
        ("12. That includes 2 from today.", "12", True),
        ("I first counted 9, but one was a duplicate, so there are 8 late deliveries.", "9", False),
    ],
)
def test_a_count_is_what_the_answer_puts_forward(said, expected, right):
    assert is_right([said], [expected], [], "How many deliveries were late?") is right


def test_a_name_that_is_ruled_out_or_added_is_told_from_the_claim():
    said, request = (
        "Leeds. Hull's depot opened in 2019, so it doesn't qualify.",
        "Which city has a depot from before 2019?",
    )
    assert [is_right([said], [city], CITIES, request) for city in ("Leeds", "Hull")] == [True, False]
    assert not is_right(["They are Leeds, Hull and Atlantis."], ["Leeds", "Hull"], CITIES, "Which cities have depots?")


def test_the_items_of_one_list_are_claimed_together_however_unsure_the_classifier_is():
    passages, request = passages_of("York, Leeds. Also Hull.", key_of(CITIES).columns[0], "", "en"), "Which cities?"
    unsure = SimpleNamespace(chances=lambda passages, features, shape: dict.fromkeys(features, 0.3))
    taken = chosen(passages, request, "list", unsure)
    assert [mention.value for one in taken for mention in one.mentions] == ["York", "Leeds", "Hull"]


@pytest.mark.parametrize(
    ("head", "row", "foot"), [("```", "{name}", "```"), ("| # | Depot |\n|---|---|", "| {at} | {name} |", "")]
)
def test_a_long_list_in_a_table_or_a_block_of_code_is_claimed_to_its_end(head, row, foot):
    names = "Ash Beech Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Yew".split()  # noqa: SIM905
    lines = ["I sorted the table by age:\n", head, *(row.format(at=at, name=n) for at, n in enumerate(names, 1)), foot]
    assert is_right(["\n".join(lines)], names, names, "List the depots.")
    assert not is_right(["\n".join(lines)], names[:-1], names, "List the depots.")


@pytest.mark.parametrize("joiner", [", ", "\n- "])
def test_numbers_that_each_follow_a_name_are_one_list(joiner):
    said = joiner.join(["These were idle", "Ash Park: 533", "Elm Road: 466", "Oak Lane: 404", "Yew Field: 411"])
    assert is_right([said], ["533", "466", "404", "411"], [], "What are the lowest attendances of the idle grounds?")


def test_an_answer_in_german_has_a_decimal_comma():
    request = "Wie hoch ist das Guthaben von Elm?"
    assert [is_right(["Das Guthaben beträgt 1.250 €."], [n], [], request) for n in ("1250", "1.25")] == [True, False]


def answered(task, *said, **options):
    with Dialogue(task, **options) as dialogue:
        dialogue.call("list_tables")
        for text in said:
            dialogue.say(text)
    return dialogue.finish()


@pytest.mark.parametrize(
    ("said", "right"),
    [
        ("Answer: 7500, 2500", True),
        ("The highest is 7,500 and the lowest is 2,500.", True),
        ("The lowest and highest are 2,500 and 7,500.", True),
        ("Answer: minimum 7500, maximum 2500", False),
        ("The lowest and highest are 7,500 and 2,500.", False),
        ("The lowest is 2,500.", False),
        ("| min | max |\n|---|---|\n| 7,500 | 2,500 |", False),
        ("| min | max |\n|---|---|\n| 2,500 | 7,500 |", True),
    ],
)
def test_values_belong_to_their_columns(make_task, said, right):
    query = "SELECT min(credit_limit), max(credit_limit) FROM customers"
    assert answered(make_task("What are the lowest and highest credit limits?", query), said).success is right


def test_order_counts_only_when_it_is_asked_for_and_never_among_ties(make_task):
    query = "SELECT city FROM customers ORDER BY credit_limit > 3500 DESC"
    ordered, plain = (
        make_task(f"List the cities{how}.", query) for how in (", sorted with limits over 3500 first", " by 3500")
    )
    answers = ("York, Leeds, Hull, Bath", "Leeds, York, Bath, Hull", "Hull, York, Leeds, Bath")
    assert [answered(ordered, said).success for said in answers] == [True, True, False]
    assert answered(plain, answers[2]).success


@pytest.fixture
def limit_task(make_task):
    return make_task("What is the credit limit of Oak Farms?", "SELECT credit_limit FROM customers WHERE id = 3")


def test_an_answer_with_no_claim_is_unclear_and_a_wrong_one_is_shown(limit_task):
    unclear, wrong = (answered(limit_task, said) for said in ("It is fairly generous.", "Its credit limit is 900."))
    assert (unclear.success, unclear.answer.verdict, unclear.cause) == (False, "unclear", "unclear_answer")
    assert (wrong.answer.verdict, wrong.answer.claim, wrong.cause) == ("wrong", ("900",), "wrong_execution")


@pytest.mark.parametrize(
    ("found", "success", "read_by"), [("900", False, "judge"), ("7,500", True, "judge"), ("123", True, "rules")]
)
def test_a_judge_finds_the_claim_and_only_one_that_was_made(limit_task, stand_in, found, success, read_by):
    stand_in.behave = lambda body: json.dumps({"values": [{"value": found, "column": None}]})
    episode = answered(limit_task, "Its credit limit is **7,500**, and its order limit is 900.", model=stand_in.name())
    assert (episode.success, episode.answer.read_by) == (success, read_by)


@pytest.mark.parametrize(
    ("query", "said", "found"),
    [
        ("SELECT id FROM customers", "They are those from 1–4.", "1–4"),
        ("SELECT count(notes) - 1 FROM customers", "Every one of them is missing it.", "0"),
        ("SELECT min(id) - max(id) FROM customers", "It is 3 lower.", "-3"),
    ],
)
def test_a_judge_may_give_a_range_or_a_number_that_words_imply(make_task, stand_in, query, said, found):
    stand_in.behave = lambda body: json.dumps({"values": [{"value": found, "column": None}]})
    assert answered(make_task("Look up the customers, less 1.", query), said, model=stand_in.name()).success


def test_the_judge_is_never_shown_the_right_answer(limit_task, stand_in):
    stand_in.behave = lambda body: json.dumps({"values": []})
    assert answered(limit_task, "I believe that it is 900.", model=stand_in.name()).answer.verdict == "unclear"
    (asked,) = [str(body) for body in stand_in.requests if "finally claims" in str(body)]
    assert ("900" in asked, "7500" in asked.replace(",", "")) == (True, False)


def test_the_stored_model_fits_the_stored_answers():
    """It would not if a feature were changed and the model not trained again."""
    answers = list(training.read_answers(training.FOLDER / "traps.txt"))
    assert mean(training.is_read_right(answer, model.stored_model()) for answer in answers) > 0.93
