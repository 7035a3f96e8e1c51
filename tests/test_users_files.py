"""No command overwrites or deletes what driftsim did not write."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

import driftsim
from driftsim.annotation import store
from driftsim.cli.main import app
from tests.conftest import SHOP
from tests.test_docs import ROOT

MINE = "item,label\n1,yes\n2,no\n"
RUN_FILES = ["report.html", "manifest.json", "tasks.jsonl", "episodes.jsonl", "fixtures/0123456789abcdef.sql"]
WRITERS = {
    "generate": ("company --limit 1 --fresh --out out", RUN_FILES),
    "perturb": ("company --limit 1 --fresh --out out", RUN_FILES),
    "evaluate": ("company --limit 1 --agent careful --fresh --out out", RUN_FILES),
    "binding": ("--limit 1 --fresh --out out", RUN_FILES),
    "delegation": ("--limit 1 --agent keyword --fresh --out out", RUN_FILES),
    "score": ("RUN --fresh --out out", RUN_FILES),
    "serve": ("RUN --port 0 --out out", ["tasks.jsonl"]),
    "mcp": ("RUN --out out", ["tasks.jsonl"]),
    "export": ("RUN --out out", ["README.md", "driftsim.json", "data/cases/train-00000.parquet"]),
    "annotate": ("sample RUN --out out", ["sample.json", "key.json", "labels.jsonl", "for-raters/ratings.csv"]),
    "propose": ("--database shop.sql --out out/tasks.yaml", ["tasks.yaml"]),
    "agreement": ("a.csv b.csv --html out/c.csv", ["c.csv"]),
    "report": ("RUN --fail-under reward=0 --junit out/a.xml --summary out/b.csv --html out/c", ["a.xml", "b.csv", "c"]),
}


def command(line, run=""):
    return CliRunner().invoke(app, line.replace("RUN", str(run)).split())


@pytest.fixture(scope="module")
def run(company_cases, tmp_path_factory):
    return driftsim.generate(company_cases, out=tmp_path_factory.mktemp("run"), limit=2).folder


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"shop.sql": SHOP, "a.csv": MINE, "b.csv": MINE}.items():
        (tmp_path / name).write_text(text)


def test_every_command_that_can_write_is_tried_here():
    import typer.main

    assert set(typer.main.get_command(app).commands) - {"chat", "publish"} <= set(WRITERS)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        pytest.param(name, file, marks=[pytest.mark.study(name)] * (name in ("binding", "delegation")))
        for name, (_, files) in WRITERS.items()
        for file in files
    ],
)
def test_a_file_of_the_users_stops_the_command_and_stays(name, file, run, tmp_path):
    (mine := tmp_path / "out" / file).parent.mkdir(parents=True)
    mine.write_text(MINE)
    done = command(f"{name} {WRITERS[name][0]}", run)
    assert (done.exit_code, mine.name in done.output, mine.read_text()) == (2, True, MINE), done.output


def test_only_one_module_writes_outside_temporary_folders():
    writes = re.compile(
        r"write_text|write_bytes|\.unlink\(|rmtree|\.touch\(|\.rename\(|open\([^)]*\"[wa]b?\+?\"|shutil\.(?:copy|move)"
    )
    found = {
        path.relative_to(ROOT / "driftsim").as_posix()
        for path in (ROOT / "driftsim").rglob("*.py")
        if writes.search(path.read_text())
    }
    in_scratch = {"importers/databases.py", "environments/postgres/server.py", "environments/service/mcp_client.py"}
    assert found - in_scratch == {"core/writing.py"}


def test_our_page_is_replaced_until_somebody_edits_it(tmp_path):
    assert [command("agreement a.csv b.csv --html page.html").exit_code for _ in range(2)] == [0, 0]
    (tmp_path / "page.html").write_text(edited := (tmp_path / "page.html").read_text().replace("<h1>", "<h1>Ours: "))
    assert (command("agreement a.csv b.csv --html page.html").exit_code, (tmp_path / "page.html").read_text()) == (
        2,
        edited,
    )


def test_a_page_of_the_first_release_is_ours(tmp_path):
    shutil.copytree(ROOT / "tests/formats/v1/run", "old")
    shutil.copy(ROOT / "tests/formats/v1/report.html", "old")
    assert command("perturb company --limit 1 --fresh --out old").exit_code == 0
    assert not (tmp_path / "old/report.html").exists()


def test_a_run_and_an_export_never_share_a_folder(run):
    driftsim.export(run, out="set")
    assert "this is an export" in command("generate company --limit 1 --out set").output
    assert "this is a run folder" in command("export RUN --out RUN", run).output


def test_a_users_database_is_not_taken_for_the_cache(tmp_path):
    with closing(sqlite3.connect("mine.db")) as database:
        database.executescript(SHOP)
    before = (tmp_path / "mine.db").read_bytes()
    from driftsim.models.cache import Cache

    with pytest.raises(driftsim.InputError, match="has a table 'customers'"):
        Cache(tmp_path / "mine.db")
    assert (tmp_path / "mine.db").read_bytes() == before


def test_exporting_again_keeps_edits_and_added_files_and_renews_the_rest(run, tmp_path):
    driftsim.export(run, out="set")
    card, added = tmp_path / "set/README.md", tmp_path / "set/data/cases/train-00007.parquet"
    text = card.read_text().replace(
        "license: mit", "# Approved.\nlicense: cc-by-4.0\nlanguage:\n- no\npretty_name: Ours"
    )
    text = text.replace("## Limits\n", "## Citation\n\nCite us.\n\n## Limits\n\nOnly for tests.\n")
    card.write_text(f"{text}\nThanks to all.\n")
    added.write_text(MINE)
    for _ in range(2):
        driftsim.export(run, out="set", personas=["avoidant"])
    kept = [
        "# Approved.\nlicense: cc-by-4.0\n",
        "language:\n- no\n",
        "pretty_name: Ours",
        "Cite us.",
        "Only for tests.",
        "Thanks to all.",
        "--persona avoidant",
    ]
    assert [card.read_text().count(words) for words in kept] == [1] * 7
    assert added.read_text() == MINE
    card.write_text(card.read_text().replace("## Method\n", "## Method\n\nBy hand.\n"))
    assert "may now be out of date: Method" in command("export RUN --out set", run).output


def test_a_licence_that_was_given_once_stays(run, tmp_path):
    driftsim.export(run, out="set", license="cc0-1.0")
    driftsim.export(run, out="set")
    assert "license: cc0-1.0" in (tmp_path / "set/README.md").read_text()


def test_an_edited_data_file_stops_the_next_export(run, tmp_path):
    driftsim.export(run, out="set")
    (shard := next(tmp_path.glob("set/data/dialogues/*"))).write_text(MINE)
    assert ("has been edited since" in command("export RUN --out set", run).output, shard.read_text()) == (True, MINE)


def test_a_card_of_the_first_release_is_set_aside(run, tmp_path):
    shutil.copytree(ROOT / "tests/formats/v1/export", "set")
    before = (tmp_path / "set/README.md").read_text()
    assert "the earlier card is now" in command("export RUN --out set", run).output
    assert [path.read_text() for path in tmp_path.glob("set/README-*.md")] == [before]


@pytest.mark.parametrize("again", ["services --limit 2", "company --limit 2 --agent shotgun"])
def test_labels_stay_with_their_dialogues(again, tmp_path):
    command("generate company --limit 2 --out run")
    command("annotate sample run --question understood")
    folder, sample = store.read_sample(tmp_path / "run")
    for rater in ("ana", "ben"):
        for item in sample.items:
            store.save_label(folder, store.Label(rater=rater, item=item.id, question="understood", label="yes"))
    labels = (folder / store.LOG).read_bytes()
    assert sum(driftsim.export("run", out="set").rows["annotations"].values()) == 2 * len(sample.items)
    assert command(f"generate {again} --fresh --out run").exit_code == 0
    assert "stay there unused" in command("export run --out set").output
    assert "annotations" not in json.loads((tmp_path / "set/driftsim.json").read_text())["rows"]
    assert ("kappa" in (tmp_path / "set/README.md").read_text(), (folder / store.LOG).read_bytes()) == (False, labels)


@pytest.mark.parametrize("when", ["", "    "], ids=["on import", "on a turn"])
def test_an_agent_that_changes_folder_does_not_move_the_run(when, company_cases, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    shutil.copytree(company_cases, "cases")
    moving = f"{when}os.chdir({str(tmp_path / 'elsewhere')!r})\n"
    reply = "    return f'I am in {os.path.basename(os.getcwd())}.'\n"
    body = (
        f"def respond(messages, tools):\n{moving}{reply}" if when else f"{moving}def respond(messages, tools):\n{reply}"
    )
    (tmp_path / "agent.py").write_text(f"import os\n{body}")
    summary = driftsim.evaluate("cases", agent="agent.py:respond", out="run", limit=1)
    assert (summary.folder, summary.errored, list((tmp_path / "elsewhere").iterdir())) == (tmp_path / "run", 0, [])
    assert (
        "I am in elsewhere"
        in (tmp_path / "run/report.html").read_text() + (tmp_path / "run/episodes.jsonl").read_text()
    )
