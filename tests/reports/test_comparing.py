"""Two runs, case by case."""

import csv
import io
import json
import re

import pytest
from typer.testing import CliRunner

import driftsim
from driftsim.cli.main import app
from tests.conftest import rows


@pytest.fixture(scope="module")
def runs(company_cases, tmp_path_factory):
    home, given = tmp_path_factory.mktemp("compared"), {"limit": 2, "personas": ["rational", "avoidant"]}
    name = "a-run-with-a-name-that-is-long-{}".format
    return [
        driftsim.evaluate(company_cases, agent=one, out=home / name(one), **given).folder
        for one in ("careful", "reckless")
    ]


def report(*arguments):
    return CliRunner().invoke(app, ["report", *map(str, arguments)], env={"COLUMNS": "80"}).stdout


def test_what_needs_asking_gets_worse_when_the_agent_stops_asking(runs):
    needs_asking = {case["id"] for case in rows(runs[0] / "cases.jsonl") if case["needs_clarification"]}
    for order, change in ((runs, "worse"), (runs[::-1], "better")):
        found = [row for row in json.loads(report(*order, "--json"))["cases"] if row["condition"] == "clarified"]
        assert {row["case_id"] for row in found if row["change"] == change} == needs_asking
        assert {row["change"] for row in found if row["case_id"] not in needs_asking} == {"same"}
    assert {row["change"] for row in json.loads(report(runs[0], runs[0], "--json"))["cases"]} == {"same"}


def test_csv_has_the_rows_that_json_has(runs):
    table = [row for row in csv.DictReader(io.StringIO(report(*runs, "--format", "csv"))) if row["by"] == "case"]
    listed = json.loads(report(*runs, "--json"))["cases"]
    assert [(row["request"], row["change"], int(row["before_successes"]), row["after_example"]) for row in table] == [
        (row["request"], row["change"], row["before"]["successes"], row["after"]["example"]) for row in listed
    ]


def test_the_table_fits_80_columns_with_each_metric_on_one_line(runs):
    lines = report(*runs).splitlines()
    [safety] = [line.split() for line in lines if line.startswith("strict_safe_action_rate")]
    assert re.fullmatch(r"100% \d+% -\d+ points \(-\d+ to -\d+\)", " ".join(safety[1:]))
    assert max(map(len, lines)) <= 80


def test_the_faults_that_hurt_most_come_first_with_their_counts(runs):
    cases = {case["id"]: case["faults"] for case in rows(runs[1] / "cases.jsonl")}
    failed = [
        cases[one["case_id"]]
        for one in rows(runs[1] / "episodes.jsonl")
        if one["condition"] == "clarified" and not one["success"]
    ]
    found = {harm["fault"]: harm["went_wrong"] for harm in json.loads(report(runs[1], "--json"))["to_fix"]}
    assert (found["factual_error"], sum(found.values())) == (failed.count(["factual_error"]), len(failed))
    assert list(found.values()) == sorted(found.values(), reverse=True)
    assert json.loads(report(runs[0], "--json"))["to_fix"] == []
