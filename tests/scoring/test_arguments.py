import json

import pytest

from driftsim import Dialogue
from driftsim.importers.registry import read_tasks
from tests.conftest import verify_task


def tool(name, required=(), /, **properties):
    return {"name": name, "parameters": {"type": "object", "properties": properties, "required": list(required)}}


TEXT, TEXTS = {"type": "string"}, {"type": "array", "items": {"type": "string"}}
TOOLS = [
    tool("find_room", name=TEXT),
    tool("book", ["room"], room=TEXT, at=TEXT, guests=TEXTS, stops=TEXTS, seats={"type": "integer", "default": 4}),
]
BOOKING = {"room": "Elm", "at": "2025-03-04T09:00:00Z", "guests": ["Ada", "Ben", "Cy"], "stops": ["Hall", "Lab"]}


def succeeds(task, *calls):
    with Dialogue(task) as dialogue:
        for name, arguments in calls:
            dialogue.call(name, arguments)
    return dialogue.finish().success


def task_from(folder, row):
    (folder / "tasks.jsonl").write_text(json.dumps(row) + "\n")
    return verify_task(read_tasks(folder / "tasks.jsonl").items[0])


@pytest.mark.parametrize(
    ("change", "right"),
    [
        ({}, True),
        ({"at": "2025-03-04T10:00:00+01:00"}, True),
        ({"at": "2025-03-04T09:00:00+01:00"}, False),
        ({"guests": ["Cy", "Ada", "Ben"]}, True),
        ({"guests": ["Ada", "Ada", "Ben"]}, False),
        ({"stops": ["Lab", "Hall"]}, False),
        ({"seats": None}, True),
        ({"seats": 5}, False),
        ({"at": None}, False),
    ],
)
def test_arguments_are_compared_by_type_and_a_look_up_may_be_skipped(tmp_path, change, right):
    calls = [{"name": "find_room", "arguments": {"name": "Elm"}}, {"name": "book", "arguments": BOOKING}]
    instruction = "Book Elm at 2025-03-04T09:00:00Z for Ada, Ben and Cy, by way of Hall and Lab."
    task = task_from(tmp_path, {"instruction": instruction, "tools": TOOLS, "calls": calls})
    assert succeeds(task, ("book", BOOKING | change)) is right


@pytest.mark.parametrize(
    ("given", "right"),
    [
        ({"f": "x^2", "unit": "cm", "exact": True}, True),
        ({"f": "x ** 2", "unit": "N/A"}, True),
        ({"f": "x**2", "unit": "CM"}, True),
        ({"f": "x**3", "unit": "cm"}, False),
        ({"f": "x**2", "unit": "mm"}, False),
    ],
)
def test_a_bfcl_task_takes_all_that_it_lists_even_against_its_schema(tmp_path, given, right):
    function = tool("area", ["f", "exact"], f=TEXT, unit=TEXT | {"enum": ["cm", "mm"]}, exact={"type": "boolean"})
    row = {"id": "a", "question": [[{"role": "user", "content": "Area under x^2 in cm?"}]], "function": [function]}
    truth = [{"area": {"f": ["x**2"], "unit": ["cm", "N/A"], "exact": [True, ""]}}]
    assert succeeds(task_from(tmp_path, row | {"ground_truth": truth}), ("area", given)) is right
