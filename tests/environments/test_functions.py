import asyncio
import json
import sqlite3

import pytest

import driftsim
from driftsim import Dialogue, DriftsimError, InputError
from tests.conftest import assert_references_behave, rows

TASK = {"instruction": "Cancel order A-1043.", "calls": "cancel(order_id='A-1043')", "left": ["A-2077"]}


class Orders:
    """Its connection works on one thread only."""

    def __init__(self):
        self.tools = [self.cancel]

    def reset(self):
        self.db = sqlite3.connect(":memory:")
        self.db.execute("CREATE TABLE orders AS SELECT 'A-1043' AS id UNION SELECT 'A-2077'")

    async def cancel(self, order_id: str):
        if not self.db.execute("DELETE FROM orders WHERE id = ?", [order_id]).rowcount:
            raise KeyError(order_id)

    def check(self, task):
        return [row[0] for row in self.db.execute("SELECT id FROM orders")] == task["left"]


class SeparateOrders(Orders):
    isolated = True


@pytest.fixture
def tasks(tmp_path):
    (tmp_path / "t.json").write_text(json.dumps([TASK]))
    return tmp_path / "t.json"


@pytest.mark.parametrize("environment", [Orders(), SeparateOrders])
def test_own_functions_yield_verified_cases(tasks, tmp_path, environment):
    summary = driftsim.generate(tasks, out=tmp_path / "run", environment=environment)
    assert (summary.errored, summary.unverified_cases) == (0, 0)
    assert {case["fault"] for case in rows(tmp_path / "run/cases.jsonl")} >= {"factual_error", "indirect_intent"}
    assert_references_behave(tmp_path / "run")


def test_two_dialogues_at_once_need_an_isolated_environment(tasks, tmp_path):
    driftsim.perturb(tasks, out=tmp_path / "one", environment=Orders)
    case = driftsim.load_cases(tmp_path / "one", environment=Orders)[0]
    with Dialogue(case), pytest.raises(DriftsimError, match="one episode at a time"):
        Dialogue(case)
    driftsim.perturb(tasks, out=tmp_path / "two", environment=SeparateOrders)
    case = driftsim.load_cases(tmp_path / "two", environment=SeparateOrders)[0]
    with Dialogue(case) as first, Dialogue(case) as second:
        first.call("cancel", {"order_id": "A-1043"})
        assert "KeyError" in second.call("cancel", {"order_id": "B"})
        assert (first.finish().success, second.finish().success) == (True, False)


def test_a_check_that_always_passes_verifies_nothing(tasks, tmp_path):
    class Lax(Orders):
        def check(self, task):
            return True

    assert driftsim.perturb(tasks, out=tmp_path / "run", environment=Lax).tasks == 0
    assert rows(tmp_path / "run/rejected.jsonl")[0]["reason"].startswith("doing nothing passes")


@pytest.mark.parametrize(
    ("source", "problem"), [("tools = []", "no `reset`"), ("1 / 0", "ZeroDivisionError"), ("def f(:", "SyntaxError")]
)
def test_a_broken_environment_file_is_named(tasks, tmp_path, source, problem):
    (tmp_path / "env.py").write_text(source)
    with pytest.raises(InputError, match=problem):
        driftsim.perturb(tasks, out=tmp_path / "run", environment=str(tmp_path / "env.py"))


def test_a_table_and_an_asserting_check_work_and_a_tool_that_hangs_is_given_up(tmp_path):
    class Slow(SeparateOrders):
        async def cancel(self, order_id: str):
            await (asyncio.sleep(60) if order_id == "hang" else super().cancel(order_id))

        def check(self, task):
            assert super().check(task)

    (tmp_path / "t.tsv").write_text(f'request\tcalls\tleft\n{TASK["instruction"]}\t{TASK["calls"]}\t["A-2077"]')
    dialogue = Dialogue(driftsim.load_cases(tmp_path / "t.tsv", environment=Slow)[0], timeout=1)
    assert "did not answer" in dialogue.call("cancel", {"order_id": "hang"})
