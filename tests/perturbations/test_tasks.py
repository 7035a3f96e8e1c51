import pytest

from driftsim.core.errors import Rejected
from tests.conftest import SET_LIMIT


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
