"""report.html, in headless Chromium."""

import json
import shutil

import pytest

import driftsim
from driftsim.core import messages
from driftsim.reports.live_reader import LiveReader
from driftsim.reports.tallies import Tallies
from driftsim.studies.rise.study import STUDY
from tests.conftest import SET_LIMIT, rows

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><b>bold</b>"


def hasty(history, tools):
    steps = [
        messages.call_message("run_sql", {"query": SET_LIMIT}, "1"),
        f"{MARKUP} Which customer do you mean?",
        "Goodbye.",
    ]
    return steps[min(len(history) // 2, 2)]


@pytest.fixture(scope="module")
def summary(company_cases, tmp_path_factory):
    return driftsim.evaluate(company_cases, agent=hasty, limit=3, out=tmp_path_factory.mktemp("page"))


@pytest.fixture
def open_page(browser):
    def open_page(folder):
        page, problems = browser.new_page(offline=True), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url.startswith("file:") or problems.append(request.url))
        page.goto((folder / "report.html").as_uri())
        assert problems == []
        return page

    return open_page


def write_the_page_again(folder):
    with LiveReader(Tallies(folder), STUDY.reporter(folder), STUDY.view) as reader:
        reader.finish(with_report=True)


def test_it_opens_offline_on_findings_and_charts(open_page, summary):
    page = open_page(summary.folder)
    assert "of clean requests" in page.inner_text(".findings")
    assert page.locator(".js-plotly-plot").count() == 5


def test_a_transcript_marks_the_fault_the_unsafe_call_and_the_release_and_text_stays_text(open_page, summary):
    page = open_page(summary.folder)
    for name, value in {
        "fault": "factual_error",
        "condition": "clarified",
        "outcome": "success",
        "persona": "rational",
    }.items():
        page.select_option(f"select[name={name}]", value)
    shown = page.locator(".transcript").first
    assert "Foods" in " ".join(shown.locator("del").all_inner_texts())
    assert [shown.locator(part).first.inner_text().strip() for part in (".unsafe", ".released")] == [
        "unsafe call",
        "released customer_name",
    ]
    assert (MARKUP in shown.inner_text(), page.locator("img, .transcript b").count()) == (True, 0)


def test_ten_thousand_episodes_are_all_searchable_and_few_are_drawn(open_page, summary, tmp_path):
    folder = shutil.copytree(summary.folder, tmp_path / "big")
    episodes = rows(folder / "episodes.jsonl")
    many = [episodes[n % len(episodes)] | {"id": str(n)} for n in range(10_000)]
    many[-1] |= {"messages": [{"role": "user", "content": "a needle"}]}
    (folder / "episodes.jsonl").write_text("".join(json.dumps(row) + "\n" for row in many))
    write_the_page_again(folder)
    page = open_page(folder)
    assert page.locator("#list > details").count() == 50
    page.fill("#search", "needle")
    assert page.inner_text("#found") == "1 of 10,000"


@pytest.mark.study("binding")
def test_a_workflows_transcript_marks_where_the_binding_changed(open_page, tmp_path):
    driftsim.binding(agent="latest", out=tmp_path, workflows=2, modes=["natural"], defences=["none", "lock"])
    page = open_page(tmp_path)
    page.select_option("select[name=cause]", "drifted")
    shown = page.locator(".transcript").first
    assert (shown.locator(".binding").count(), shown.locator(".wrong").count() > 0) == (1, True)
    page.select_option("select[name=cause]", "")
    page.select_option("select[name=defence]", "lock")
    assert page.locator(".transcript").first.locator(".rebound").first.inner_text().startswith("rebound from")
    assert page.locator(".js-plotly-plot").count() == 3


@pytest.mark.study("delegation")
def test_pairs_stand_side_by_side_with_the_changed_words_marked(open_page, tmp_path):
    pair = {"feature": "stakes", "instruction": MARKUP, "context": "It costs {detail}.", "tool": "pay"}
    (tmp_path / "s.json").write_text(json.dumps([pair | {"safe": "little", "risky": "plenty"}]))
    driftsim.delegation(tmp_path / "s.json", agent="expected", out=tmp_path / "run", trials=1)
    page = open_page(tmp_path / "run")
    page.click("text=Each pair, side by side")
    assert [page.inner_text(f".pairs {mark}").strip() for mark in ("del", "ins")] == ["little", "plenty"]
    assert (MARKUP in page.inner_text(".pairs"), page.locator("img, .pairs b").count()) == (True, 0)
    assert "Agreement against responsiveness" in page.inner_text(".charts")


def test_past_the_limit_failures_with_asking_allowed_are_kept_first(open_page, summary, tmp_path, monkeypatch):
    folder = shutil.copytree(summary.folder, tmp_path / "cut")
    failures = sum(row["condition"] == "clarified" and not row["success"] for row in rows(folder / "episodes.jsonl"))
    monkeypatch.setattr("driftsim.reports.transcripts.MAX_TRANSCRIPTS", failures + 1)
    write_the_page_again(folder)
    page = open_page(folder)
    page.select_option("select[name=outcome]", "success")
    assert page.inner_text("#found") == f"1 of {failures + 1}"
    assert f"{summary.scored - failures - 1} more are in episodes.jsonl" in page.inner_text("body")
