"""Floors under the local listener, on the tuning rows. docs/results.md has its figures on the others."""

from statistics import mean

import pytest

from benchmarks import listener, probes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("load", "should", "floor"),
    [
        (probes.sgd, "give", 0.88),
        (probes.tau_bench, "give", 0.88),
        (probes.tau2, "stay", 0.98),
        (probes.tau2, "leave", 0.85),
        (probes.tau2, "approve", 0.85),
        (probes.tau2, "reject", 0.5),
    ],
)
def test_it_understands_turns_that_others_wrote(public, load, should, floor):
    assert share(load(public.parent, tuning=True), should) >= floor


@pytest.mark.parametrize(("should", "floor"), [("give", 0.92), ("withhold", 0.95)])
def test_it_tells_a_question_for_a_fact_from_an_unrelated_one(tmp_path, should, floor):
    assert share(probes.written(tmp_path, tuning=True), should) >= floor


def share(found, should):
    chosen = [probe for probe in found if probe.should == should]
    answers = zip(chosen, listener.measure(chosen), strict=True)
    return mean(right for probe, answer in answers for right in listener.outcomes(probe, *answer))
