"""What the second release stored, with its exports in format version 2, still opens. The samples never change."""

import shutil
from pathlib import Path

import pytest

import driftsim
from driftsim.studies.protocol import read_report


@pytest.fixture
def release(tmp_path):
    return shutil.copytree(Path(__file__).with_name("v2"), tmp_path / "v2")


def test_its_run_has_the_same_figures(release):
    overall = read_report(release / "run").overall
    assert [overall[name].value for name in ("clarified_success", "rounds", "reward")] == [1, 8, 0.98]


def test_its_export_can_be_played_and_exported_over(release):
    summary = driftsim.evaluate(release / "export", agent="careful", out=release / "new", personas=["rational"])
    assert (summary.cases, summary.report.overall["clarified_success"].value) == (1, 1)
    assert driftsim.export(release / "new", out=release / "export").rows["cases"] == {"test": 1}
