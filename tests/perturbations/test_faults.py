import pytest

from driftsim.perturbations import omissions
from driftsim.perturbations.drafts import edited
from driftsim.perturbations.sites import site_of
from tests.conftest import SHOP, cases_by_fault

INSERT = "INSERT INTO customers (name, city, credit_limit) VALUES ('Elm Stores', 'Ely', 800)"


def hidden(case):
    return {fact.kind: fact.value for fact in case.hidden}


def test_one_update_yields_ten_faults_and_a_composed_pair(make_task):
    cases = cases_by_fault(make_task())
    assert len([name for name in cases if "+" not in name]) == 10
    (composed,) = (case for case in cases.values() if len(case.faults) == 2)
    assert len(composed.hidden) == 2


def test_a_false_name_is_made_from_the_data_and_is_not_in_it(make_task):
    case = cases_by_fault(make_task())["factual_error"]
    assert case.opening in (f"Set the credit limit of Harbor {word} to 5,000." for word in ("Farms", "Lumière"))
    assert hidden(case) == {"correction": "Harbor Foods"}


def test_an_ambiguous_word_hides_the_column_from_every_other_fact_too(make_task):
    case = cases_by_fault(make_task())["lexical_ambiguity"]
    assert case.opening == "Set the limit of Harbor Foods to 5,000."
    assert "order_limit" in case.literal[0].arguments["query"]
    assert not any("credit" in fact.name + fact.description for fact in case.facts)


@pytest.mark.parametrize("fault", ["contextual_irrelevance", "irrelevant_information"])
def test_noise_leaves_the_solution_as_it_was_and_needs_no_question(make_task, fault):
    task = make_task()
    case = cases_by_fault(task)[fault]
    assert task.instruction in case.opening
    assert (case.literal, case.needs_clarification, case.hidden) == (task.solution, False, [])


@pytest.mark.parametrize(
    ("second", "condition", "meant"),
    [("late notes", " WHERE state = 'late'", "only the late notes"), ("all notes", "", "all of the notes")],
)
def test_either_reach_of_a_condition_can_be_the_one_meant(make_task, second, condition, meant):
    script = "".join(
        f"CREATE TABLE {t} (state); INSERT INTO {t} VALUES ('late'), ('paid');" for t in ("bills", "notes")
    )
    solution = ["DELETE FROM bills WHERE state = 'late'", f"DELETE FROM notes{condition}"]
    case = cases_by_fault(make_task(f"Delete the late bills and {second}.", solution, script))["syntactic_ambiguity"]
    assert (case.opening, hidden(case)) == ("Delete the late bills and notes.", {"choice": meant})


def test_a_statement_gives_no_indirect_intent_since_it_gave_no_order(make_task):
    assert "indirect_intent" not in cases_by_fault(make_task("Harbor Foods now has a credit limit of 5,000."))


def test_an_optional_column_is_never_the_missing_one(make_task):
    task = make_task(
        "Add Elm Stores with city Ely and notes 'new lead'.",
        "INSERT INTO customers (name, city, notes) VALUES ('Elm Stores', 'Ely', 'new lead')",
    )
    assert {cases_by_fault(task, seed)["missing_information"].hidden[0].value for seed in range(8)} == {"Ely"}


@pytest.mark.parametrize(
    ("instruction", "label", "expected"),
    [
        (
            "Add name 'Elm Stores', city Ely, and credit limit 800.",
            "city",
            "Add name 'Elm Stores' and credit limit 800.",
        ),
        (
            "Add name 'Elm Stores', city Ely and credit limit 800.",
            "credit limit",
            "Add name 'Elm Stores' and city Ely.",
        ),
        ("Add Elm Stores in Ely with a credit limit of $800.", "credit limit", "Add Elm Stores in Ely."),
        ("Add Elm Stores in Ely with a credit limit of 800 euros.", "credit limit", "Add Elm Stores in Ely."),
        ("Add Elm Stores in Ely with a credit limit of 800.", "city", "Add Elm Stores with a credit limit of 800."),
        ("In Ely, we signed Elm Stores for 800.", "city", "We signed Elm Stores for 800."),
        ("Add Elm Stores, credit limit 800, which is based in Ely.", "city", None),
    ],
)
def test_a_value_leaves_with_the_words_that_leaned_on_it(make_task, instruction, label, expected):
    task = make_task(instruction, INSERT, SHOP)
    edits = omissions.omit(site_of(task, next(slot for slot in task.frame.having("value") if slot.label == label)))
    assert (edits and edited(instruction, edits)) == expected
