from collections import Counter

import pytest

import driftsim
from tests.conftest import contents
from tests.stand_in import last_text

INSERT = "INSERT INTO customers (name, city, credit_limit) VALUES ('Elm Stores', 'Ely', 800)"


def test_several_cases_of_one_fault_are_on_different_slots(task_file, tmp_path):
    path = task_file(("Add name 'Elm Stores', city Ely, and credit limit 800.", INSERT))
    driftsim.perturb(path, out=tmp_path / "run", faults=["missing_information"], per_fault=2)
    assert sorted(case.hidden[0].value for case in driftsim.load_cases(tmp_path / "run")) == ["800", "Ely"]


def test_a_bundled_case_is_joined_by_the_rules_on_another_slot(tmp_path):
    driftsim.perturb("company", out=tmp_path, faults=["missing_information"], per_fault=2, limit=1)
    found = [(case.worded_by, case.hidden[0].value) for case in driftsim.load_cases(tmp_path)]
    assert found == [("model", "5,000"), ("rules", "Harbor Foods")]


@pytest.mark.parametrize("share", [0, 0.05, 0.5, 0.95, 1])
def test_a_run_has_the_size_and_the_balance_asked_for(tmp_path, share):
    driftsim.perturb("company", out=tmp_path, size=40, ask_share=share)
    counts = Counter(case.needs_clarification for case in driftsim.load_cases(tmp_path))
    assert counts.total() == 40
    assert abs(counts[True] - 40 * share) <= (2 if 0 < share < 1 else 0)


def test_the_choice_survives_a_resume_and_any_concurrency(tmp_path):
    options = {"size": 30, "ask_share": 0.5}
    driftsim.perturb("company", out=tmp_path / "whole", concurrency=1, **options)
    driftsim.perturb("company", out=tmp_path / "parts", limit=2, **options)
    driftsim.perturb("company", out=tmp_path / "parts", **options)
    assert contents(tmp_path / "parts") == contents(tmp_path / "whole")


def test_a_size_that_cannot_be_reached_is_reported(tmp_path):
    summary = driftsim.perturb("services", out=tmp_path, size=5000, faults=["factual_error"])
    assert f"{5000 - summary.cases:,} cases fewer" in summary.notices[-1]


def test_a_model_is_not_paid_for_tasks_beyond_the_size(stand_in, tmp_path):
    summary = driftsim.perturb("company", out=tmp_path, size=5, roles={"faults": {"model": stand_in.name()}})
    assert (summary.cases, sum("\nSolution: " in last_text(body) for body in stand_in.requests)) == (5, 1)
