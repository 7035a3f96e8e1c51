"""report.html, in headless Chromium."""

import json
import shutil

import pytest

import driftsim
from driftsim.core import messages
from driftsim.reports.page import write_page
from tests.conftest import SET_LIMIT, rows

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><b>bold</b>"


def hasty(history, tools):
    steps = [messages.calls("run_sql", {"query": SET_LIMIT}, "1"), f"{MARKUP} Which customer do you mean?", "Goodbye."]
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
    assert [shown.locator(part).first.inner_text().strip() for part in ("del", ".unsafe", ".released")] == [
        "Foods",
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
    write_page(folder, summary.report)
    page = open_page(folder)
    assert page.locator("#list > details").count() == 50
    page.fill("#search", "needle")
    assert page.inner_text("#found") == "1 of 10,000"
