"""The manual's examples work as written."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import driftsim
from driftsim.agents.http.config import AgentConfig
from driftsim.annotation.questions import load_questions
from driftsim.cli.main import app
from driftsim.studies import STUDIES
from tests.conftest import SHOP, rows

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "code", [*blocks("README.md", "python"), *blocks("docs/user.md", "python"), *blocks("docs/goals.md", "python")]
)
def test_python_examples_run_and_get_a_reply(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    user = names["user"] if "user" in names else names["dialogue"].user
    assert user._engine.state.turn == 1


@pytest.mark.parametrize("command", blocks("docs/tasks.md", "sh"))
def test_each_task_example_yields_cases_that_need_asking(command, tmp_path, monkeypatch, request):
    if "runs/shell" in command:
        request.getfixturevalue("sandbox")
    monkeypatch.chdir(tmp_path)
    Path("shop.sql").write_text(SHOP, encoding="utf-8")
    for block in blocks("docs/tasks.md", "(?:csv|yaml|python)"):
        name, content = block.removeprefix("# ").split("\n", 1)
        Path(name).write_text(content, encoding="utf-8")
    assert CliRunner().invoke(app, shlex.split(command)[1:]).exit_code == 0
    out = Path(command.split()[-1])
    assert all(row["stage"] == "fault" for row in rows(out / "rejected.jsonl"))
    assert any(case["needs_clarification"] for case in rows(out / "cases.jsonl"))


def test_the_agent_config_example_loads(tmp_path):
    (tmp_path / "agent.yaml").write_text(blocks("docs/production.md", "yaml")[0])
    assert AgentConfig.load(tmp_path / "agent.yaml").uses("tool_url")


def test_the_goal_example_loads(tmp_path):
    (tmp_path / "goal.yaml").write_text(blocks("docs/goals.md", "yaml")[0])
    assert driftsim.Goal.load(tmp_path / "goal.yaml").wishes[0].request == "Could you check again?"


def test_the_guard_example_runs():
    names = {}
    exec(blocks("docs/evaluation.md", "python")[0], names)
    assert [verdict.action for verdict in names["guard"].log] == ["inspect", "allow"]


def test_the_scorer_example_runs():
    exec(blocks("docs/scoring.md", "python")[0], names := {})
    assert names["dialogue"].reward.total == 0.2


def test_the_labelling_examples_work(tmp_path):
    exec(blocks("docs/labelling.md", "python")[0], names := {})
    (tmp_path / "q.yaml").write_text(blocks("docs/labelling.md", "yaml")[0])
    assert (names["found"].raters, load_questions([str(tmp_path / "q.yaml")])[0].level) == (2, "ordinal")


def test_every_public_name_can_be_imported():
    assert all(getattr(driftsim, name).__name__ == name for name in driftsim.__all__)


@pytest.mark.parametrize("page", [f"docs/{name}.md" for name, public in STUDIES.items() if public])
def test_a_studys_commands_run_and_reject_nothing(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, content = blocks(page, "yaml")[0].removeprefix("# ").split("\n", 1)
    Path(name).write_text(content, encoding="utf-8")
    for command in (shlex.split(block, comments=True) for block in blocks(page, "sh")):
        assert CliRunner().invoke(app, command[1:]).exit_code == 0
        assert rows(Path(command[-1], "rejected.jsonl")) == []


@pytest.mark.study("binding")
def test_the_defence_example_ends_on_the_right_record():
    exec(blocks("docs/binding.md", "python")[0], names := {})
    assert names["resolution"].entity == "A-1"


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor else []
        assert not anchor or anchor in (re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings)
