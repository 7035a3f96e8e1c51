"""The manual's examples work as written."""

import re
from pathlib import Path

import pytest

import driftsim
from tests.conftest import SHOP

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"))


@pytest.mark.parametrize("code", [*blocks("README.md", "python"), *blocks("docs/user.md", "python")])
def test_python_examples_run_and_get_a_reply(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    user = names["user"] if "user" in names else names["dialogue"].user
    assert user._state.turn == 1


@pytest.mark.parametrize(("language", "tasks"), [("yaml", 2), ("csv", 1)])
def test_task_file_examples_yield_cases(tmp_path, language, tasks):
    (tmp_path / "shop.sql").write_text(SHOP, encoding="utf-8")
    (tmp_path / f"tasks.{language}").write_text(blocks("docs/tasks.md", language)[0], encoding="utf-8")
    summary = driftsim.perturb(tmp_path / f"tasks.{language}", out=tmp_path / "run")
    assert (summary.tasks, summary.cases > 0) == (tasks, True)


def test_every_public_name_can_be_imported():
    assert all(getattr(driftsim, name).__name__ == name for name in driftsim.__all__)
