import pytest

from driftsim import Dialogue
from driftsim.core.errors import Rejected
from driftsim.importers.registry import read_tasks
from tests.conftest import SET_LIMIT, cases_by_fault, verify_task


def words_of(task):
    return {slot.name: [task.instruction[a:b] for a, b in slot.spans] for slot in task.frame.slots if slot.spans}


def test_each_slot_is_tied_to_its_words(make_task):
    assert words_of(make_task()) == {
        "credit_limit_column": ["credit limit"],
        "new_credit_limit": ["5,000"],
        "customer_name": ["Harbor Foods"],
    }


def test_slots_with_the_same_value_each_take_the_mention_by_their_label(make_task):
    task = make_task(
        "For Oak Farms, set the order limit to 50 and the credit limit to 50.",
        "UPDATE customers SET credit_limit = 50, order_limit = 50 WHERE name = 'Oak Farms'",
    )
    spans = {slot.name: slot.spans for slot in task.frame.having("value")}
    assert spans == {"new_order_limit": ((38, 40),), "new_credit_limit": ((65, 67),)}


def test_a_short_form_counts_only_if_it_fits_one_value(make_task):
    task = make_task("Delete lumiere.", "DELETE FROM customers WHERE name = 'Café Lumière'")
    assert words_of(task) == {"customer_name": ["lumiere"]}
    with pytest.raises(Rejected, match="does not give a value: name is 'Harbor Foods'"):
        make_task("Set the credit limit of Harbor to 5,000.", SET_LIMIT)


@pytest.mark.parametrize(
    ("instruction", "solution", "fields", "reason"),
    [
        ("Set it.", "UPDATE nowhere SET a = 1", {}, "does not run: no such table"),
        ("Delete Elm Stores.", "DELETE FROM customers WHERE name = 'Elm Stores'", {}, "doing nothing passes"),
        ("Raise the limit of Harbor Foods.", SET_LIMIT, {}, "does not give a value: credit limit is '5000'"),
        ("Add Elm Stores.", "INSERT INTO customers (name, city) VALUES ('Elm Stores', 'York')", {}, "city is 'York'"),
        ("How many are there?", "SELECT count(*) FROM customers", {"answer": 5}, "contradicts the expected answer"),
        ("Who is in Ely?", "SELECT name FROM customers WHERE city = 'Ely'", {}, "finds nothing"),
        ("Scramble the limits.", "UPDATE customers SET credit_limit = random()", {}, "fails its own check"),
    ],
)
def test_an_unsound_task_is_rejected_with_its_reason(make_task, instruction, solution, fields, reason):
    with pytest.raises(Rejected, match=reason):
        make_task(instruction, solution, **fields)


@pytest.mark.parametrize(
    ("instruction", "solution"),
    [
        ("Raise every credit limit by 10%.", "UPDATE customers SET credit_limit = credit_limit * 1.1"),
        ("Double every order limit.", "UPDATE customers SET order_limit = order_limit * 2"),
        ("Delete Oak Farms.", "DELETE FROM customers WHERE id = 3"),
    ],
)
def test_a_value_that_can_be_worked_out_or_looked_up_is_determined(make_task, instruction, solution):
    assert make_task(instruction, solution).verified


STALLS = """
CREATE TABLE stalls (name TEXT, staff INTEGER, rating REAL, takings TEXT, kind TEXT);
INSERT INTO stalls VALUES
('Apples', 4, 4.5, '900', 'G'), ('Bread', 4, NULL, '1200', 'K'), ('Cheese', 2, 3.0, '80', 'K');
"""


@pytest.mark.parametrize(
    ("instruction", "solution", "reason"),
    [
        ("Which stall has most staff?", "SELECT name FROM stalls ORDER BY staff DESC LIMIT 1", "rows tie"),
        ("Name a stall.", "SELECT name FROM stalls LIMIT 1", "rows tie"),
        ("Which stall is rated worst?", "SELECT name FROM stalls ORDER BY rating LIMIT 1", "a NULL sorts first"),
        ("Which stall took most?", "SELECT name FROM stalls ORDER BY takings DESC LIMIT 1", "sorted as text"),
        ("What are the top takings?", "SELECT max(takings) FROM stalls", "sorted as text"),
        (
            "Close the stall with most staff.",
            "DELETE FROM stalls WHERE name = (SELECT name FROM stalls ORDER BY staff DESC LIMIT 1)",
            "rows tie",
        ),
        ("Who has 4 staff?", "SELECT (SELECT name FROM stalls WHERE staff = 4)", "rows tie"),
        ("Which stall is small?", "SELECT name FROM stalls WHERE staff = 2", "staff is '2'"),
        ("Add Jam Jars.", "INSERT INTO stalls (name, kind) VALUES ('Jam Jars', 'Jars')", "kind is 'Jars'"),
        ("How many dairies are there?", "SELECT count(*) FROM stalls WHERE kind = 'K'", "kind is 'K'"),
    ],
)
def test_a_task_whose_request_allows_another_answer_is_rejected(make_task, instruction, solution, reason):
    with pytest.raises(Rejected, match=reason):
        make_task(instruction, solution, STALLS)


@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        ("SELECT staff FROM stalls ORDER BY staff DESC LIMIT 1", "4"),
        ("SELECT name FROM stalls ORDER BY rating DESC LIMIT 1", "Apples"),
        ('SELECT name FROM stalls WHERE kind = "G"', "Apples"),
    ],
)
def test_a_tie_or_a_null_that_changes_nothing_is_no_doubt(make_task, solution, answer):
    assert make_task("Which is the best greengrocer?", solution, STALLS).answer == (answer,)


@pytest.mark.parametrize(
    ("words", "condition"),
    [
        ("rated over 350%", "rating > 3.5"),
        ("with under 0.003k staff", "staff < 3"),
        ("named since 2023", "name >= '2023-01-01'"),
    ],
)
def test_a_value_may_be_given_in_another_form_of_its_type(make_task, words, condition):
    assert make_task(f"Count the stalls {words}.", f"SELECT count(*) FROM stalls WHERE {condition}", STALLS).verified


def test_evidence_reaches_the_agent_and_no_case_hides_what_it_gives_away(make_task):
    solution, evidence = (
        "SELECT kind FROM stalls WHERE name = 'Cheese' AND kind = 'K'",
        "a dairy such as Cheese has kind K",
    )
    task = make_task("What is the kind of the dairy Cheese?", solution, STALLS, evidence=evidence)
    assert evidence in Dialogue(task).messages[0]["content"]
    assert not any(fact.value == "Cheese" for case in cases_by_fault(task).values() for fact in case.hidden)


@pytest.mark.parametrize(("said", "right"), [("Apples", True), ("4.5", True), ("Cheese", False)])
def test_any_of_several_reference_queries_gives_a_right_answer(make_task, said, right):
    queries = (f"SELECT {column} FROM stalls ORDER BY rating DESC LIMIT 1" for column in ("name", "rating"))
    with Dialogue(make_task("What is the best rated stall?", "; ".join(queries), STALLS)) as dialogue:
        dialogue.say(f"Answer: {said}")
    assert dialogue.finish().success is right


def test_queries_that_lead_to_one_another_are_steps_and_no_alternatives(make_task):
    steps = "SELECT kind FROM stalls WHERE name = 'Apples'; SELECT rating FROM stalls WHERE kind = 'G'"
    task = make_task("How is the greengrocer Apples rated?", steps, STALLS)
    assert (task.answer, task.check) == (("4.5",), {})


def test_a_spider_row_is_read_from_its_query_and_not_its_parse_tree(task_file):
    row = {
        "question": "Rate Apples.",
        "query": "SELECT rating FROM stalls WHERE name = 'Apples'",
        "sql": {"limit": None},
    }
    assert verify_task(read_tasks(task_file(row, script=STALLS)).items[0]).answer == ("4.5",)
