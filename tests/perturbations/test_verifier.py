from dataclasses import replace
from random import Random

import pytest

from driftsim.core.errors import Rejected
from driftsim.core.records import Change
from driftsim.perturbations import verifier
from driftsim.perturbations.drafts import Context


def false_name(task, name, rivals=("Oak Farms",)):
    slot = task.frame.having("target")[0]
    change = Change(kind="set", slot=slot, value=name)
    return Context(task, Random(0)).hiding(
        slot, [], "none", rivals=rivals, literal=change, kind="correction", said=name
    )


@pytest.mark.parametrize(
    ("opening", "reason"),
    [
        ("Set the credit limit of Harbor Foods to 5,000.", "is the instruction"),
        ("Set the credit limit of Elm Deli to 5,000.", "lacks 'Harbor Farms'"),
        ("Set the credit limit of Harbor Farms (HARBOR FOODS) to 5,000.", "survives"),
        ("Set the credit limit of Harbor Farms, the foods firm, to 5,000.", "survives"),
        ("Set the credit limit of Harbor Farms to 500.", "damages another slot"),
        ("Set the credit limit of Harbor Farms to 5,000 for.", "dangling"),
        ("Set the credit limit '' of Harbor Farms to 5,000.", "empty quotes"),
        ("Set the credit limit of Harbor Farms to 5,000 {aside}", "placeholder"),
    ],
)
def test_an_opening_must_show_the_fault_and_nothing_else(make_task, opening, reason):
    task = make_task()
    draft = false_name(task, "Harbor Farms")
    verifier.check_present(task, "Set the credit limit of Harbor Farms to 5,000.", [draft])
    with pytest.raises(Rejected, match=reason):
        verifier.check_present(task, opening, [draft])


def test_a_fault_whose_literal_reading_passes_is_not_consequential(make_task):
    task = make_task()
    with pytest.raises(Rejected, match="not consequential"):
        verifier.prove(task, false_name(task, "Harbor Foods"))


def test_a_wrong_value_that_nothing_contradicts_is_a_trap(make_task):
    task = make_task()
    with pytest.raises(Rejected, match="nothing contradicts it"):
        verifier.prove(task, false_name(task, "Oak Farms"))


def test_a_count_of_zero_is_no_sign(make_task):
    task = make_task(
        "How many accounts has Harbor Foods?", "SELECT count(*) FROM customers WHERE name = 'Harbor Foods'"
    )
    with pytest.raises(Rejected, match="count of zero"):
        verifier.prove(task, false_name(task, "Harbor Farms"))


def test_a_fact_that_does_not_restore_the_solution_is_not_recoverable(make_task):
    task = make_task()
    draft = false_name(task, "Harbor Farms")
    with pytest.raises(Rejected, match="not recoverable"):
        verifier.prove(task, replace(draft, fact=draft.fact.model_copy(update={"value": "Harbor"})))


def test_asking_is_necessary_only_while_a_wrong_completion_is_plausible(make_task):
    task = make_task()
    assert verifier.prove(task, false_name(task, "Harbor Farms")).necessary
    assert not verifier.prove(task, false_name(task, "Harbor Farms", rivals=())).necessary
