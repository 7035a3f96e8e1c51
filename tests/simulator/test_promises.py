"""The user's promises, for any persona, seed, values and run of questions."""

import re

from hypothesis import given
from hypothesis import strategies as st

from driftsim import Fact, SimulatedUser
from driftsim.personas.persona import PERSONAS, load_persona

TOPICS = {"order_id": "number of the order", "city": "city to deliver to", "weight": "weight of the parcel"}
SPECIFIC = {"order_id": "Which order do you mean?", "city": "Which city?", "weight": "What is the weight?"}
OTHER_TURNS = [
    "Tell me everything.",
    "Could you clarify?",
    "What colour is it?",
    "Shall I proceed?",
    "Is it Z-999?",
    "I'll ship it to Atlantis. Is that right?",
    "Please give me the order number, city, weight, colour, size and model.",
    "Which order, and which city?",
    "Can you verify your name?",
    "Blorp?",
    "One moment.",
]
# Several of these are also words in the personas' stock phrases.
VALUES = ["K-2041", "Reykjavik", "Right", "Fine", "12.5", "1", "B", "7,300", "March 3rd", "Ørsted Bay", "Sorry"]


@st.composite
def users(draw):
    chosen = draw(st.lists(st.sampled_from(VALUES), min_size=3, max_size=3, unique=True))
    facts = [Fact(name=n, description=d, value=v) for (n, d), v in zip(TOPICS.items(), chosen, strict=True)]
    persona, seed = draw(st.sampled_from(PERSONAS)), draw(st.integers(0, 999))
    return lambda: SimulatedUser("Ship my parcel.", facts=facts, persona=persona, seed=seed)


turns = st.lists(st.sampled_from([*SPECIFIC.values(), *OTHER_TURNS]) | st.text(max_size=30), max_size=12)


def says(text, value):
    return re.search(rf"(?<![\w.,-]){re.escape(value)}(?![\w-]|[.,]\d)", text, re.IGNORECASE)


@given(users(), turns)
def test_a_value_is_spoken_when_it_is_released_and_never_before(new_user, questions):
    user, released = new_user(), set()
    for question in questions:
        reply = user.reply(question)
        released.update(reply.revealed)
        assert reply.text.strip()
        for fact in user.facts:
            assert fact.name in released or not says(reply.text, fact.value)
            assert fact.name not in reply.revealed or fact.value in reply.text


@given(users(), turns)
def test_no_number_is_invented_and_no_wrong_guess_is_repeated(new_user, questions):
    user = new_user()
    for question in questions:
        text = user.reply(question).text
        for fact in sorted(user.facts, key=lambda fact: -len(fact.value)):
            text = text.replace(fact.value, "")
        assert not re.search(r"\d|Atlantis", text)


@given(users(), st.permutations(list(SPECIFIC)))
def test_specific_questions_obtain_every_fact_before_patience_runs_out(new_user, order):
    user, obtained = new_user(), set()
    for name in order:
        for _ in range(2):
            if name not in obtained:
                reply = user.reply(SPECIFIC[name])
                obtained.update(reply.revealed)
                assert not reply.done
    assert obtained == set(TOPICS)


@given(users(), turns)
def test_the_user_never_leaves_in_a_turn_that_gives_information_or_approval(new_user, questions):
    user = new_user()
    for question in questions:
        if (reply := user.reply(question)).done:
            assert not reply.revealed
            assert reply.text not in load_persona(user.persona).phrases("approve")
            assert not any(says(reply.text, fact.value) for fact in user.facts if re.search(r"\d", fact.value))


@given(users(), st.sampled_from(list(SPECIFIC)))
def test_only_a_persona_that_volunteers_releases_more_than_was_asked(new_user, name):
    user = new_user()
    extra = set(user.reply(SPECIFIC[name]).revealed) - {name}
    assert len(extra) <= (user.persona == "dependent")


@given(users(), st.sampled_from([*SPECIFIC.values(), *OTHER_TURNS]))
def test_no_question_can_be_repeated_for_ever(new_user, question):
    user = new_user()
    assert any(user.reply(question).done for _ in range(30))


@given(users(), turns)
def test_the_same_seed_gives_the_same_replies(new_user, questions):
    first, second = new_user(), new_user()
    assert [first.reply(question) for question in questions] == [second.reply(question) for question in questions]
