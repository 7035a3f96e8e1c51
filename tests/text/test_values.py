import pytest
from hypothesis import given
from hypothesis import strategies as st

from driftsim.text import values


def found(text, value, **options):
    return [text[start:end] for start, end in values.find(text, value, **options)]


@pytest.mark.parametrize(
    ("text", "value", "words"),
    [
        ("raise it to 5,000.", "5000", "5,000"),
        ("a price of 7.50", "7.5", "7.50"),
        ("the CAFE LUMIERE account", "Café Lumière", "CAFE LUMIERE"),
        ("it ended 3 - 2", "3–2", "3 - 2"),
        ("due on 5 March 2026", "2026-03-05", "5 March 2026"),
        ("due March 5th, 2026", "2026-03-05", "March 5th, 2026"),
        ("three seats", "3", "three"),
        ("France's score", "France", "France"),
        ("to 'Irving (38)'", "Irving (38)", "Irving (38)"),
        ("ｈａｒｂｏｒ foods", "Harbor Foods", "ｈａｒｂｏｒ foods"),
        ("请发往北京市", "北京", "北京"),
        ("set notes to '-'", "-", "-"),
    ],
)
def test_a_value_is_found_in_any_spelling(text, value, words):
    assert found(text, value) == [words]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("order 1043", "1"),
        ("order A-1", "1"),
        ("it ended 2-1", "1"),
        ("a ratio of 1.5", "1"),
        ("which one?", "1"),
        ("1. the name\n2. the city", "1"),
        ("add a row", "A"),
        ("Yorkshire", "York"),
        ("a well-known firm", "-"),
        ("postcode 02134", "2134"),
        ("a balance of -15", "15"),
    ],
)
def test_part_of_another_token_is_not_the_value(text, value):
    assert found(text, value) == []


@pytest.mark.parametrize(("left", "right"), [("A+", "A-"), ("2-1", "2:1"), ("C++", "C#"), ("15", "-15"), ("-", "")])
def test_marks_that_carry_meaning_tell_values_apart(left, right):
    assert values.key(left) != values.key(right)


@pytest.mark.parametrize(("text", "value"), [("12 seconds behind", "+12"), ("came second", "2nd"), ("400m", "400")])
def test_the_leak_test_errs_towards_yes(text, value):
    assert values.betrays(text, value)


@given(st.text(max_size=40))
def test_every_token_points_into_the_text(text):
    assert all(0 <= token.start < token.end <= len(text) for token in values.tokens(text))
