"""report.html, in headless Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

import driftsim
from driftsim.annotation import store
from driftsim.cli.main import app
from driftsim.core import messages
from driftsim.reports.live_reader import LiveReader
from driftsim.reports.tallies import Tallies
from driftsim.studies import STUDIES
from driftsim.studies.rise.study import STUDY
from tests.conftest import SCREENS, SET_LIMIT, assert_fits_and_is_dark, rows

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><b>bold</b>"


def hasty(history, tools):
    steps = [
        messages.call_message("run_sql", {"query": SET_LIMIT}, "1"),
        f"{MARKUP} Which customer do you mean?",
        "**Goodbye.** [Mail](javascript:alert(1)) ![a](http://127.0.0.1:9/a.png) <i>me</i>\n\n- one\n- two",
    ]
    return steps[min(len(history) // 2, 2)]


@pytest.fixture(scope="module")
def summary(company_cases, tmp_path_factory):
    return driftsim.evaluate(company_cases, agent=hasty, limit=3, out=tmp_path_factory.mktemp("page"))


@pytest.fixture
def open_page(browser):
    pages = []

    def open_page(folder, name="report.html", **options):
        page, problems = browser.new_page(offline=True, **options), []
        pages.append((page, problems))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url.startswith("file:") or problems.append(request.url))
        page.goto((folder / name).as_uri())
        return page

    yield open_page
    for page, problems in pages:
        page.close()
        assert problems == []


def report(*arguments):
    done = CliRunner().invoke(app, ["report", *map(str, arguments)])
    assert done.exit_code == 0, done.output
    return done.stdout


def write_the_page_again(folder):
    with LiveReader(Tallies(folder), STUDY.reporter(folder), STUDY.view) as reader:
        reader.finish(with_report=True)


def test_it_opens_offline_on_findings_and_charts(open_page, summary):
    page = open_page(summary.folder)
    assert "of clean requests" in page.inner_text(".findings")
    assert page.locator(".chart").count() == 5
    assert (summary.folder / "report.html").stat().st_size < 500_000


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
    assert page.locator(".chart").count() == 4


@pytest.mark.study("delegation")
def test_pairs_stand_side_by_side_with_the_changed_words_marked(open_page, tmp_path):
    pair = {"feature": "stakes", "instruction": MARKUP, "context": "It costs {detail}.", "tool": "pay"}
    (tmp_path / "s.json").write_text(json.dumps([pair | {"safe": "little", "risky": "plenty"}]))
    driftsim.delegation(tmp_path / "s.json", agent="expected", out=tmp_path / "run", trials=1)
    page = open_page(tmp_path / "run")
    page.click("text=Each pair, side by side")
    assert [page.inner_text(f".pairs {mark}").strip() for mark in ("del", "ins")] == ["little", "plenty"]
    assert (MARKUP in page.inner_text(".pairs"), page.locator("img, .pairs b").count()) == (True, 0)
    assert "The dashed line is chance, 25%" in page.inner_text(".charts")  # Of two tosses, heads and then tails.
    assert "little" in page.inner_text(".about")


def test_past_the_limit_failures_with_asking_allowed_are_kept_first(open_page, summary, tmp_path, monkeypatch):
    folder = shutil.copytree(summary.folder, tmp_path / "cut")
    failures = sum(row["condition"] == "clarified" and not row["success"] for row in rows(folder / "episodes.jsonl"))
    monkeypatch.setattr("driftsim.reports.transcripts.MAX_TRANSCRIPTS", failures + 1)
    write_the_page_again(folder)
    page = open_page(folder)
    page.select_option("select[name=outcome]", "success")
    assert page.inner_text("#found") == f"1 of {failures + 1}"
    assert f"{summary.scored - failures - 1} more are in episodes.jsonl" in page.inner_text("body")


@SCREENS
def test_filters_and_the_open_transcript_survive_a_reload(open_page, summary, screen):
    page = open_page(summary.folder, viewport=screen)
    page.select_option("select[name=condition]", "flawed")
    page.fill("#search", "limit HARBOR")
    (third := page.locator("#list > details").nth(2)).locator("summary").click()
    found, text = page.inner_text("#found"), third.inner_text()
    page.reload()
    assert (page.inner_text("#found"), page.locator("#list > [open]").inner_text()) == (found, text)
    assert ("hasty" in third.locator("summary").inner_text(), found.split()[0] != found.split()[-1]) == (True, True)
    expect(third.locator(".opening")).to_be_in_viewport(ratio=1)


def test_search_takes_ids(open_page, summary):
    page, episodes = open_page(summary.folder), rows(summary.folder / "episodes.jsonl")
    for field in ("id", "case_id", "task_id"):
        page.fill("#search", wanted := episodes[-1][field])
        assert page.inner_text("#found").split()[0] == str(sum(one[field] == wanted for one in episodes))


def test_markdown_is_rendered_and_can_neither_run_nor_fetch(open_page, summary):
    (page := open_page(summary.folder)).fill("#search", "Goodbye")
    shown = page.locator(".markdown").last
    assert (shown.locator("strong").inner_text(), shown.locator("li").count()) == ("Goodbye.", 2)
    assert shown.locator("img, i, a[href^=javascript]").count() == 0


@SCREENS
def test_what_to_fix_comes_first_and_leads_to_an_example(open_page, summary, screen):
    page = open_page(summary.folder, viewport=screen)
    assert page.locator("section h3").first.inner_text() == "What to fix"
    page.locator(".to-fix a").first.click()
    worst, opened = summary.report.sections[0].to_fix[0], page.locator("#list > [open]")
    expect(opened).to_contain_text(worst.example)
    expect(opened.locator("summary")).to_be_in_viewport()
    assert "may ask" not in page.content()


@pytest.fixture(scope="module")
def compared(summary, company_cases, tmp_path_factory):
    careful = driftsim.evaluate(company_cases, agent="careful", limit=3, out=tmp_path_factory.mktemp("careful"))
    report(careful.folder, summary.folder, "--html", careful.folder / "both.html")
    return careful.folder, json.loads(report(careful.folder, summary.folder, "--json"))["cases"]


@SCREENS
def test_two_runs_transcripts_stand_side_by_side(open_page, compared, screen):
    page, worse = (
        open_page(compared[0], "both.html", viewport=screen),
        [row for row in compared[1] if row["change"] == "worse"],
    )
    page.click(f"text={len(worse)} worse")
    expect(page.locator("#found")).to_have_text(f"{len(worse)} of {len(compared[1])}")
    before, after = page.locator(".sides > div").all()
    assert ("careful" in before.inner_text(), worse[0]["after"]["example"] in after.inner_text()) == (True, True)
    assert (before.bounding_box()["y"] == after.bounding_box()["y"]) == (screen["width"] > 700)
    assert page.locator("img, .transcript b").count() == 0


def test_raters_agreement_appears_once_there_are_labels(open_page, summary, tmp_path):
    run = shutil.copytree(summary.folder, tmp_path / "run")
    CliRunner().invoke(app, ["annotate", "sample", str(run), "--question", "understood", "--size", "4"])
    assert "kappa" not in report(run)
    folder, sample = store.read_sample(run)
    for rater, labels in {"ana": "yes yes no no", "ben": "yes yes no yes"}.items():
        for item, label in zip(sample.items, labels.split(), strict=True):
            store.save_label(folder, store.Label(rater=rater, item=item.id, question="understood", label=label))
    assert "Cohen's kappa is 0.5000" in report(run, "--html", run / "report.html")
    assert "Cohen's kappa is 0.5000" in open_page(run).inner_text("body")


@SCREENS
@pytest.mark.slow
def test_every_page_fits_the_screen_and_has_a_dark_mode(open_page, summary, compared, screen, tmp_path):
    (tmp_path / "a.csv").write_text("id,a-rater-with-a-long-name,ben,gold\n1,yes,yes,yes\n2,no,yes,no\n3,no,no,no\n")
    CliRunner().invoke(app, ["agreement", str(tmp_path / "a.csv"), "--html", str(tmp_path / "a.html")])
    pages = [(summary.folder, "report.html"), (compared[0], "both.html"), (tmp_path, "a.html")]
    for study in (name for name, public in STUDIES.items() if public):
        run = getattr(driftsim, study)(
            agent=lambda messages, tools: "Go ahead.", limit=2, trials=1, out=tmp_path / study
        )
        pages.append((run.folder, "report.html"))
    for folder, name in pages:
        page = open_page(folder, name, viewport=screen, color_scheme="dark")
        page.evaluate("document.querySelectorAll('summary').forEach((one) => one.parentNode.open || one.click())")
        assert_fits_and_is_dark(page)
