import re
from collections import Counter

import pytest

import driftsim
from benchmarks.openings import with_a_stock_phrase
from driftsim.importers.catalogue import locate
from driftsim.importers.registry import read_tasks
from driftsim.perturbations import written
from driftsim.perturbations.wording_checks import check_wording
from tests.conftest import verify_task

EARLIER_TALK = re.compile(r"(?i)we discussed|I (?:mentioned|told you)|as I said|my last request")


@pytest.mark.parametrize("suite", ["company", "services", pytest.param("shell", marks=pytest.mark.slow)])
def test_every_bundled_opening_passes_the_verifier(suite, request):
    if suite == "shell":
        request.getfixturevalue("sandbox")
    for task in map(verify_task, read_tasks(*locate(suite)[0]).items):
        lines = written.written_for(task)
        assert len(lines) > 2, task.instruction
        for line in lines:
            drafts = written.proved(task, line, 0)[1] if line.faults else ()
            assert len(set(line.openings)) == 3
            for opening in line.openings:
                check_wording(opening, task, drafts)
                assert not EARLIER_TALK.search(opening)


def test_the_bundled_suites_need_no_model_for_variants_or_a_reworded_clean_request(tmp_path):
    driftsim.perturb(out=tmp_path, variants=3, reword_clean=True)
    cases = driftsim.load_cases(tmp_path)
    assert set(Counter((case.task_id, case.faults) for case in cases).values()) == {3}
    assert all(case.task.reworded not in (None, case.task.instruction) for case in cases)
    assert with_a_stock_phrase(cases) < 0.02 * len(cases)
