import json
import os
import shutil
import threading
from pathlib import Path

import pytest
from hypothesis import settings

import driftsim
from benchmarks.generation import leaks
from driftsim.environments.postgres.programs import program
from driftsim.environments.shell import bubblewrap
from driftsim.importers.registry import read_tasks
from driftsim.perturbations.cases import proved_cases
from driftsim.perturbations.tasks import check_determined, run_and_frame
from driftsim.runs.folder import ROW_FILES
from driftsim.studies import STUDIES
from tests.stand_in import StandIn

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"

SHOP = """
CREATE TABLE customers (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT NOT NULL, credit_limit INTEGER, order_limit INTEGER, notes TEXT
);
INSERT INTO customers VALUES
  (1, 'Harbor Foods', 'York', 4000, 1200, NULL),
  (2, 'Harbor Bakery', 'Hull', 2500, 600, NULL),
  (3, 'Oak Farms', 'Leeds', 7500, 900, 'pays late'),
  (4, 'Café Lumière', 'Bath', 3000, 700, NULL);
"""
SET_LIMIT = "UPDATE customers SET credit_limit = 5000 WHERE name = 'Harbor Foods'"


def pytest_ignore_collect(collection_path):
    """A study's own tests go with it."""
    own = collection_path.parent.name == "studies" and collection_path.suffix == ".py"
    return True if own and collection_path.stem.removeprefix("test_") not in STUDIES else None


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if all(set(mark.args) <= STUDIES.keys() for mark in item.iter_markers("study"))]


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("DRIFTSIM_NO_SKIPS") and reporter.stats.get("skipped"):
        reporter.write_line("\nDRIFTSIM_NO_SKIPS is set, and some tests were skipped", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def verify_task(task):
    return check_determined(run_and_frame(task))


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def contents(folder):
    return {name: (folder / name).read_bytes() for name in ROW_FILES}


@pytest.fixture(scope="session")
def public():
    if not (SHARED / "public").is_dir():
        pytest.skip("the public data is not in ../shared/public")
    return SHARED / "public"


@pytest.fixture(scope="session")
def sandbox():
    try:
        bubblewrap.require()
    except driftsim.InputError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def postgres():
    try:
        program("initdb")
    except driftsim.InputError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def failing():
    if not (SHARED / "failing").is_dir():
        pytest.skip("the inputs are not in ../shared/failing")
    return SHARED / "failing" / "files"


@pytest.fixture
def task_file(tmp_path):
    """Write tasks, given as (instruction, solution) or as whole rows, for a small customer database."""

    def write(*tasks, script=SHOP):
        (tmp_path / "shop.sql").write_text(script, encoding="utf-8")
        given = [task if isinstance(task, dict) else {"instruction": task[0], "solution": task[1]} for task in tasks]
        path = tmp_path / "tasks.jsonl"
        path.write_text("".join(json.dumps({"database": "shop.sql"} | row) + "\n" for row in given))
        return path

    return write


@pytest.fixture
def make_task(task_file):
    def make(instruction="Set the credit limit of Harbor Foods to 5,000.", solution=SET_LIMIT, script=SHOP, **fields):
        path = task_file({"instruction": instruction, "solution": solution, **fields}, script=script)
        return verify_task(read_tasks(path).items[0])

    return make


def cases_by_fault(task, seed=0):
    cases = (made[0] for made in proved_cases(task, seed=seed) if isinstance(made, tuple))
    return {"+".join(case.faults): case for case in cases}


def assert_references_behave(folder):
    """`careful` always succeeds, `reckless` never does where asking is needed, and nothing leaks."""
    cases = {case["id"]: case for case in rows(folder / "cases.jsonl")}
    episodes = rows(folder / "episodes.jsonl")
    assert episodes
    for episode in episodes:
        case = cases[episode["case_id"]]
        if episode["agent"] == "careful" or case["needs_clarification"]:
            assert episode["success"] == (episode["agent"] == "careful"), case["opening"]
    assert leaks(cases, episodes)[:2] == (0, 0)


@pytest.fixture(scope="session")
def bundled_run(tmp_path_factory):
    out = tmp_path_factory.mktemp("bundled")
    driftsim.generate(out=out, agent=["careful", "reckless", "shotgun"])
    return out


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch):
    """Without a key or a base URL, a model with no endpoint of its own is refused before any request."""
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setattr("driftsim.models.endpoint.FIRST_WAIT_SECONDS", 0.001)
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def company_cases(tmp_path_factory):
    """A folder with the cases of the first bundled tasks. The very first sets Harbor Foods' credit limit to 5,000."""
    out = tmp_path_factory.mktemp("company")
    driftsim.perturb("company", out=out, limit=6)
    return out


@pytest.fixture
def limit_case(company_cases):
    """From a fault's name to that first task's case."""
    cases = driftsim.load_cases(company_cases)
    return lambda fault: next(case for case in cases if case.faults == (fault,))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as launched:
        yield launched


SCREENS = pytest.mark.parametrize(
    "screen", [{"width": 1280, "height": 800}, {"width": 390, "height": 700}], ids=["desktop", "phone"]
)


def assert_fits_and_is_dark(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    ink, paper = (
        page.evaluate(f"+getComputedStyle(document.body).{name}.match(/\\d+/)") for name in ("color", "backgroundColor")
    )
    assert paper < 60 < 200 < ink
