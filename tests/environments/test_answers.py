import pytest

from driftsim.environments.answers import is_right

CITIES = ["York", "New York", "Leeds", "Hull"]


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
        (["| Hannah | 5 | 12 |"], True),
    ],
)
def test_a_number_in_another_role_is_neither_the_answer_nor_a_rival(said, right):
    assert is_right(said, ["5"], [], "How many tickets has Hannah?") is right
