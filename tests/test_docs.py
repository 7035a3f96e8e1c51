"""The manual's examples work as written."""

import json
import re
import runpy
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from unittest.mock import Mock

import pytest
from typer.testing import CliRunner

import driftsim
from driftsim.agents.http.config import AgentConfig
from driftsim.annotation.questions import load_questions
from driftsim.cli.main import app
from driftsim.studies import STUDIES
from tests.conftest import rows

ROOT = Path(__file__).parents[1]
LOCAL = "http://127.0.0.1:8000"


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"))


def save_files(page):
    """Into the working folder: each block whose introduction ends in a file's name."""
    text = (ROOT / page).read_text(encoding="utf-8")
    for name, content in re.findall(r"(?s)`(\w+\.\w+)`:\n\n```\w+\n(.*?)```", text):
        Path(name).write_text(content, encoding="utf-8")


def commands(page):
    """Its driftsim commands, but for those that serve until they are stopped."""
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [line for line in lines if line.startswith("driftsim ") and " serve " not in line]


def run(command):
    done = CliRunner().invoke(app, shlex.split(command, comments=True)[1:])
    assert done.exit_code == 0, (command, done.output, done.exception)
    return done.stdout


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Does what a page says, in an empty folder. `server` is a context that gives the address of the page's own."""
    monkeypatch.chdir(tmp_path)

    def follow(page, server=None):
        save_files(page)
        assert commands(page)
        with server or nullcontext(LOCAL) as address:
            for command in commands(page):
                run(command.replace(LOCAL, address))

    return follow


def metric(folder, name):
    return json.loads(run(f"driftsim report {folder} --json"))["overall"][name]["value"]


@pytest.mark.parametrize(
    "code", [code for page in ("README.md", "docs/own-loop.md", "docs/user.md") for code in blocks(page, "python")]
)
def test_python_examples_run_and_get_a_reply(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    user = names["user"] if "user" in names else names["dialogue"].user
    assert user._engine.state.turn == 1


@pytest.mark.parametrize("command", [commands("docs/datasets.md")[0], *commands("docs/tasks.md")])
def test_each_task_example_yields_cases_that_need_asking(command, tmp_path, monkeypatch, request):
    if "runs/shell" in command:
        request.getfixturevalue("sandbox")
    monkeypatch.chdir(tmp_path)
    save_files("docs/datasets.md")
    save_files("docs/tasks.md")
    run(command)
    out = Path(command.split()[-1])
    assert all(row["stage"] == "fault" for row in rows(out / "rejected.jsonl"))
    assert any(case["needs_clarification"] for case in rows(out / "cases.jsonl"))


def test_the_tutorials_fix_helps_as_it_says(follow):
    follow("docs/tutorial.md")
    openings = [case["opening"] for case in rows(Path("runs/cases/cases.jsonl"))]
    assert (len(openings), "Please refund $18 on that order." in openings) == (15, True)
    assert metric("runs/guesses", "oracle_success") == 1
    assert [round(metric(f"runs/{name}", "clarified_success"), 2) for name in ("guesses", "asks")] == [0.73, 1]
    assert "What to fix" in Path("runs/guesses/report.html").read_text(encoding="utf-8")
    assert Path("compare.html").stat().st_size


@pytest.mark.slow
def test_the_dataset_guide_gives_a_dataset_that_the_readmes_commands_take(follow):
    from datasets import load_dataset

    follow("docs/datasets.md")
    assert load_dataset("my-dataset", "cases", cache_dir="cache")["train"].num_rows
    with closing(sqlite3.connect("shop.db")) as database:
        database.executescript(Path("shop.sql").read_text())
    Path("my_agent.py").write_text("def respond(messages, tools):\n    return 'Goodbye.'\n")
    for command in commands("README.md"):
        run(command.replace("OWNER/NAME", "OWNER/NAME --dry-run"))


@contextmanager
def uvicorn_agent():
    command = [sys.executable, "-m", "uvicorn", "agent:app", "--port", "0", "--no-access-log"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line)))
        finally:
            server.terminate()


@pytest.mark.slow
def test_the_production_guides_agent_passes_its_gate(follow):
    follow("docs/production.md", uvicorn_agent())
    assert (metric("runs/latest", "oracle_success"), metric("runs/latest", "agent_error_rate")) == (1, 0)
    assert "<testcase" in Path("junit.xml").read_text()


@pytest.mark.slow
def test_the_training_guides_python_hands_each_trainer_its_rows(follow, monkeypatch):
    follow("docs/training.md")
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", Path("cache").resolve())
    monkeypatch.setitem(sys.modules, "trl", trl := Mock())  # benchmarks/trainers.py runs the real ones.
    exec("\n".join(blocks("docs/training.md", "python")[:2]), {"MODEL": "a model"})
    for trainer, column in ((trl.SFTTrainer, "messages"), (trl.DPOTrainer, "chosen"), (trl.GRPOTrainer, "prompt")):
        assert trainer.call_args.kwargs["train_dataset"][0][column]
    assert trl.GRPOTrainer.call_args.kwargs["environment_factory"]


@pytest.mark.slow
def test_the_labelling_guide_draws_a_sample(follow):
    follow("docs/labelling.md")
    assert len(json.loads(Path("runs/first/annotation/sample.json").read_text(encoding="utf-8"))["items"]) == 6


def test_the_agent_config_example_loads(tmp_path):
    (tmp_path / "agent.yaml").write_text(blocks("docs/agents.md", "yaml")[0])
    assert AgentConfig.load(tmp_path / "agent.yaml").uses("tool_url")


def test_the_goal_example_loads(tmp_path):
    (tmp_path / "goal.yaml").write_text(blocks("docs/user.md", "yaml")[1])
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
    save_files(page)
    for command in commands(page):
        run(command)
        assert rows(Path(command.split()[-1], "rejected.jsonl")) == []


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


@pytest.mark.slow
def test_the_reference_is_current():
    made = runpy.run_path(str(ROOT / "docs/reference.py"))["reference"]()
    assert (ROOT / "docs/reference.md").read_text(encoding="utf-8") == made, "run `make docs`"


@pytest.mark.slow
def test_the_site_builds_and_loads_nothing_from_the_network(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    pages = [path.read_text(encoding="utf-8") for path in tmp_path.glob("*.html")]
    assert len(pages) > len(list(ROOT.glob("docs/*.md")))  # And 404.html.
    assert re.findall(r"<(?:script|link|img)[^>]*\"(?:https?:)?//[^>]*>", "".join(pages)) == []
    assert not (tmp_path / "reference.py").exists()
