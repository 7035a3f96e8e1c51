import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from xml.etree import ElementTree

import openpyxl
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

import driftsim
from driftsim.annotation import store
from driftsim.cli.main import app
from tests.conftest import rows

PERSONAS = ["rational", "intuitive", "dependent", "spontaneous", "avoidant"]


def annotate(*arguments):
    return CliRunner().invoke(app, ["annotate", *map(str, arguments)])


@pytest.fixture(scope="module")
def run(company_cases, tmp_path_factory):
    return driftsim.generate(company_cases, out=tmp_path_factory.mktemp("labelled")).folder


@pytest.fixture
def sample(run, tmp_path):
    assert annotate("sample", run, "--size", 10, "--question", "persona", "--out", tmp_path / "s").exit_code == 0
    return tmp_path / "s"


def truths(folder):
    return {item: answers["persona"] for item, answers in store.read_key(folder).answers.items()}


def test_a_sample_is_stratified_seeded_and_blind(run, sample, tmp_path):
    episodes = {episode["id"]: episode for episode in rows(run / "episodes.jsonl")}
    drawn = [episodes[name] for name in store.read_key(sample).episodes.values()]
    assert Counter(episode["persona"] for episode in drawn) == dict.fromkeys(PERSONAS, 2)
    assert max(Counter(episode["task_id"] for episode in drawn).values()) == 2
    assert all(any(event["kind"] == "asked" for event in episode["events"]) for episode in drawn)
    shown = str(store.read_sample(sample)[1].items)
    assert not any(secret in shown for secret in (*PERSONAS, *episodes))
    annotate("sample", run, "--size", 10, "--question", "persona", "--out", tmp_path / "again")
    assert (tmp_path / "again/sample.json").read_bytes() == (sample / "sample.json").read_bytes()
    assert "another sample" in annotate("sample", run, "--seed", 1, "--out", sample).stderr
    assert "worded by model" in annotate("sample", run, "--wording", "model", "--out", tmp_path / "m").stderr


def test_a_spreadsheet_and_a_label_studio_export_come_back_to_a_kappa(run, tmp_path):
    (tmp_path / "q.yaml").write_text(
        "tone:\n  text: =1+1 Is it polite?\n  level: ordinal\n  choices: [no, partly, yes]"
    )
    annotate("sample", run, "--size", 4, "--question", tmp_path / "q.yaml", "--out", folder := tmp_path / "s")
    book = openpyxl.load_workbook(folder / "for-raters/ratings.xlsx")
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    for line, label in enumerate(["Yes", "yes", "no", "no"], 2):
        book.active.cell(line, 3, label)
    book.save(folder / "labels/ana.xlsx")
    name = ElementTree.parse(folder / "for-raters/label-studio-config.xml").find("Choices").get("name")
    tasks = json.loads((folder / "for-raters/label-studio-tasks.json").read_text())
    for n, (task, label) in enumerate(zip(tasks, ["yes", "yes", "no", "yes"], strict=True)):
        task |= {
            "id": n,
            "annotations": [{"completed_by": 7, "result": [{"from_name": name, "value": {"choices": [label]}}]}],
        }
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    found = driftsim.agreement(folder, tmp_path / "export.json")
    assert (found.question, found.level, found.raters, found.cohen_kappa.value) == ("tone", "ordinal", 2, 0.5)


def test_a_model_is_a_marked_rater_and_is_asked_once(sample, stand_in):
    stand_in.script, stand_in.behave = ['{"label": "no such"}'], lambda body: '{"label": "avoidant"}'
    assert "1 unreadable" in annotate("judge", sample, "--model", stand_in.name()).stdout
    assert ("9 reused" in annotate("judge", sample, "--model", stand_in.name()).stdout, len(stand_in.requests)) == (
        True,
        10,
    )
    found = driftsim.agreement(sample)
    assert (found.raters, [(one.rater, one.by_a_model) for one in found.against_key]) == (
        0,
        [("model: openai/m", True)],
    )


def test_a_label_that_a_crash_cut_short_spoils_no_other(sample):
    first, second = (store.Label(rater="ana", item=item, question="persona", label="rational") for item in "ab")
    store.save_label(sample, first)
    with (sample / store.LOG).open("a") as log:
        log.write('{"rater":"an')
    store.save_label(sample, second)
    assert store.read_labels(sample) == [first, second]


@contextmanager
def serving(folder, port=0):
    command = [sys.executable, "-m", "driftsim", "annotate", "serve", folder, "--port", str(port), "--token", "secret"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.search(r":(\d+)", server.stderr.readline())[1])
        finally:
            server.kill()


def test_two_raters_get_from_sample_to_kappa_and_a_killed_server_loses_nothing(browser, sample, tmp_path):
    keys = [str(PERSONAS.index(persona) + 1) for persona in truths(sample).values()]
    # The server runs without the key, so it cannot send it.
    shutil.move(sample / "key.json", tmp_path)

    def start(name):
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{port}/#token=secret")
        page.fill("#name", name)
        page.keyboard.press("Enter")
        page.wait_for_selector("fieldset")
        return page

    with serving(sample) as port:
        ana, ben = start("Ana"), start("Ben")
        ana.keyboard.type("1u" + "".join(keys[:4]))
        expect(ana.locator("#status")).to_have_text("All saved")
    ana.keyboard.type("".join(keys[4:7]))
    expect(ana.locator("#status")).to_contain_text("3 not saved yet")
    with serving(sample, port):
        expect(ana.locator("#status")).to_have_text("All saved", timeout=30_000)
        ana = start("ana ")
        expect(ana.locator("#count")).to_contain_text("item 8 of 10. 7 done")
        ana.keyboard.type("".join(keys[7:]))
        ben.keyboard.type("".join(keys).replace("5", "1"))
        for page in (ana, ben):
            expect(page.locator("#count")).to_contain_text("All done")
            expect(page.locator("#status")).to_have_text("All saved")
    shutil.move(tmp_path / "key.json", sample)
    found = driftsim.agreement(sample)
    assert [one.accuracy.value for one in found.against_key] == [1, 0.8]
    assert found.cohen_kappa.value == pytest.approx((0.8 - 0.2) / (1 - 0.2))
