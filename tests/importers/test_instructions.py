import json

import pytest

import driftsim
from driftsim import InputError, SimulatedUser
from driftsim.importers.registry import read_tasks
from tests.conftest import rows

REQUEST = "Refund $45.50 for my order A-1043, please."
CLEAN = f'request,email,order id\n"{REQUEST}",zoë@example.com,A-1043\n'


def saved(tmp_path, content, name="log.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        f"Support log;;\n;;\nRequest ;EMAIL;Order ID\r\n{REQUEST};zoë@example.com;A-1043\r\n;;\r\n",
        f"request\temail\torderId\n{REQUEST}\tzoë@example.com\tA-1043",
    ],
    ids=["utf-16", "windows", "title-and-semicolons", "tabs"],
)
def test_a_table_as_people_save_it_gives_the_same_task(tmp_path, content):
    (clean,) = read_tasks(saved(tmp_path, CLEAN, "clean.csv")).items
    assert [task.id for task in read_tasks(saved(tmp_path, content)).items] == [clean.id]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n", "no header row"),
        ('request,email\n"Open quote,x\nNext,y\n', r"log\.csv:2: a quote opens here"),
        ("request,sql\nCount them,SELECT 1\n", "give --database"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_tasks(saved(tmp_path, content))


def test_obvious_values_are_grounded_with_no_model(tmp_path):
    text = 'Move booking BK-77 to March 3rd at 7:30 pm for 4 guests, and note "window seat".\n'
    driftsim.perturb(saved(tmp_path, text, "log.txt"), out=tmp_path / "run")
    slots = rows(tmp_path / "run" / "tasks.jsonl")[0]["frame"]["slots"]
    assert {slot["name"]: slot["value"] for slot in slots} == {
        "booking": "BK-77",
        "date": "March 3rd",
        "time": "7:30 pm",
        "guests": "4",
        "note": "window seat",
    }


def test_cases_are_unverified_name_the_checks_that_did_not_run_and_have_no_success(tmp_path):
    summary = driftsim.generate(saved(tmp_path, CLEAN), out=tmp_path / "run")
    assert summary.unverified_cases == summary.cases >= 4
    assert not rows(tmp_path / "run" / "tasks.jsonl")[0]["verified"]
    for case in rows(tmp_path / "run" / "cases.jsonl"):
        assert case["unchecked"] == ["consequential", "noticeable", "recoverable", "necessary"]
    assert {(e["status"], e["success"]) for e in rows(tmp_path / "run" / "episodes.jsonl")} == {("scored", None)}


def test_other_columns_and_a_profile_are_background_but_never_hold_what_is_hidden(tmp_path):
    profile = saved(tmp_path, "full name: Zoë Adler\npostcode: 01234\n", "profile.yaml")
    driftsim.perturb(saved(tmp_path, CLEAN), out=tmp_path / "run", profile=profile)
    case = next(case for case in driftsim.load_cases(tmp_path / "run") if "A-1043" not in case.opening)
    assert [fact.hidden for fact in case.facts if fact.value == "A-1043"] == [True]
    reply = SimulatedUser.from_case(case).reply("Please give me your name, postcode and email.")
    assert all(value in reply.text for value in ("Zoë Adler", "01234", "zoë@example.com"))
    assert "A-1043" not in reply.text


def test_an_instruction_with_no_solution_keeps_its_system_message_and_facts(tmp_path):
    fact = {"name": "pin", "description": "PIN of the card", "value": "4821"}
    (path := tmp_path / "t.json").write_text(
        json.dumps([{"instruction": "Block my card.", "system": "Be brief.", "facts": [fact]}])
    )
    (task,) = read_tasks(path).items
    assert (task.system, [(one.name, one.value, one.hidden) for one in task.facts]) == (
        "Be brief.",
        [("pin", "4821", False)],
    )
