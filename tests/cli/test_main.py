import re

import pytest
from typer.testing import CliRunner

from driftsim.cli.main import app
from tests.conftest import SET_LIMIT, rows


def run(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], env={"COLUMNS": "200"})


def test_generate_prints_a_summary_a_sample_and_the_next_command(tmp_path):
    result = run("generate", "--limit", 2, "--persona", "avoidant", "--out", tmp_path)
    assert result.exit_code == 0
    for expected in (
        "2 tasks kept",
        "factual_error",
        "careful (scripted)",
        "avoidant",
        "Sample",
        "or driftsim evaluate",
    ):
        assert expected in result.stdout
    assert "Dialogues" in result.stderr


def test_one_bad_row_is_rejected_and_markup_in_a_task_stays_text(task_file, tmp_path):
    path = task_file({"instruction": "x"}, ("Set the credit limit of Harbor Foods to 5,000 [/bold] now.", SET_LIMIT))
    result = run("perturb", path, "--out", tmp_path / "run")
    assert result.exit_code == 0
    assert "[/bold]" in result.stdout
    assert rows(tmp_path / "run" / "rejected.jsonl")[0]["source"] == "tasks.jsonl:1"
    assert rows(tmp_path / "run" / "episodes.jsonl") == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "bad.jsonl: no such file"),
        ("", "bad.jsonl:1: the file is empty"),
        ("\n{oops", "bad.jsonl:2: not valid JSON"),
    ],
)
def test_bad_input_exits_with_2_names_the_cause_and_makes_no_folder(tmp_path, content, message):
    if content is not None:
        (tmp_path / "bad.jsonl").write_text(content)
    result = run("generate", tmp_path / "bad.jsonl", "--out", tmp_path / "run")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert not (tmp_path / "run").exists()


def test_a_run_that_yields_no_case_is_not_a_success(task_file, tmp_path):
    result = run("generate", task_file(("Do it.", "UPDATE nowhere SET a = 1")), "--out", tmp_path / "run")
    assert result.exit_code == 1
    assert "the solution does not run" in result.stdout


def test_help_names_no_python_type_and_has_the_common_options_first():
    import typer.main

    commands = [*([name] for name in typer.main.get_command(app).commands), ["annotate", "sample"], []]
    assert [name for name in commands if re.search(r"<[\w\[\] ]+>", run(*name, "--help").stdout)] == []
    shown = run("evaluate", "--help").stdout
    assert shown.index("--persona") < shown.index("--database") < shown.index("--scheduler")
