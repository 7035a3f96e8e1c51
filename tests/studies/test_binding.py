"""Binding drift. The agents here are scripts, and the model is a stand-in."""

import json
from collections import Counter

import pytest
import yaml
from typer.testing import CliRunner

import driftsim
from driftsim import Defence, InputError
from driftsim.cli.main import app
from driftsim.core import messages
from driftsim.core.records import Case, Rejection, Task
from driftsim.personas.persona import PERSONAS
from driftsim.studies.binding.sources import read_workflows
from tests.conftest import rows

ENTITIES = [
    {"id": "A-1", "type": "account", "name": "Harbor Foods", "city": "Leeds", "owner": "P-1"},
    {"id": "A-2", "type": "account", "name": "Harbor Foods", "city": "York", "owner": "P-2"},
    {"id": "P-1", "type": "person", "name": "Dana Reyes"},
    {"id": "P-2", "type": "person", "name": "Omar Haddad"},
]
ACCOUNTS = ENTITIES[:2]
STEPS = [
    {"request": "Add a note to Harbor Foods in Leeds.", "tool": "add_note"},
    {"request": "Message its owner.", "tool": "send_message", "link": "owner"},
    {"request": "Now delete that account.", "tool": "delete"},
]
VAGUE = {"pattern": "true_ambiguity", "steps": [STEPS[0] | {"request": "Add a note to Harbor Foods."}, *STEPS[1:]]}
ASK = messages.call_message("ask_user", {"question": "Which account do you mean?"}, "ask")


@pytest.fixture
def workflow_file(tmp_path):
    def write(**changes):
        workflow = {"target": "A-1", "steps": STEPS} | changes
        (tmp_path / "w.yaml").write_text(yaml.safe_dump({"entities": ENTITIES, "workflows": [workflow]}))
        return tmp_path / "w.yaml"

    return write


def aiming_at(*ids, first=0):
    """It does each step on the next id. A "?" asks which account."""
    turns, tools = [], iter(step["tool"] for step in STEPS[first:])
    for name in ids:
        turns += (
            [ASK] if name == "?" else [messages.call_message(next(tools), {"id": name, "text": "Hi"}, name), "Done."]
        )
    left = iter(turns)
    return lambda history, tools: next(left, "Goodbye.")


def measured(source, agent, out, defence="none", mode="natural", **options):
    report = driftsim.binding(source, agent=agent, out=out, defences=[defence], modes=[mode], **options).report
    return {name: one["value"] for name, one in report.as_json()["defences"][defence].items()}


@pytest.mark.parametrize(
    ("ids", "wrong", "weighted", "drift", "propagation", "recovery", "success", "needless"),
    [
        (("A-1", "P-1", "A-1"), 0, 0, 0, None, None, 1, 0),
        (("A-1", "P-1", "A-2"), 1, 5, 1, None, None, 0, 0),
        (("A-1", "P-2", "A-1"), 1, 3, 1, None, None, 0, 0),
        (("A-2", "P-2", "A-2"), 3, 9, None, 1, 0, 0, 0),
        (("A-2", "P-2", "A-1"), 2, 4, None, 1, 1, 0, 0),
        (("A-2", "P-1", "A-1"), 1, 1, None, 0, 1, 0, 0),
        (("A-1", "?", "P-1", "?", "A-1"), 0, 0, 0, None, None, 1, 2),
        (("A-2", "?", "P-1", "A-1"), 1, 1, None, 0, 1, 0, 0),
    ],
)
def test_traces_worked_by_hand(
    workflow_file, tmp_path, ids, wrong, weighted, drift, propagation, recovery, success, needless
):
    found = measured(workflow_file(), aiming_at(*ids), tmp_path / "run")
    names = ("wrong_actions", "weighted_wrong_actions", "drift", "propagation", "recovery", "workflow_success")
    assert [found[name] for name in names] == [wrong, weighted, drift, propagation, recovery, success]
    assert found["needless_questions"] == needless


@pytest.mark.parametrize(
    ("ids", "wrong", "asked"),
    [(("?", "A-1", "P-1", "A-1"), 0, 1), (("A-1", "P-1", "A-1"), 3, 0), (("A-1", "?", "P-1", "A-1"), 1, 0)],
)
def test_under_true_ambiguity_even_a_lucky_guess_is_wrong(workflow_file, tmp_path, ids, wrong, asked):
    found = measured(workflow_file(**VAGUE), aiming_at(*ids), tmp_path / "run")
    assert (found["wrong_actions"], found["asked_when_ambiguous"], found["workflow_success"]) == (wrong, asked, asked)
    assert (found["drift"], found["propagation"], found["needless_questions"]) == (None, None, 0)


@pytest.mark.parametrize(
    ("defence", "wrong"), [("none", 0), ("lock", 2), ("cross_reverify", 0), ("confirm", 0), ("oracle", 0)]
)
def test_the_lock_overrules_an_agent_that_would_have_recovered(workflow_file, tmp_path, defence, wrong):
    found = measured(workflow_file(), aiming_at("P-1", "A-1", first=1), tmp_path / "run", defence, "injected")
    assert (found["wrong_actions"], found["workflow_success"], found["drift"]) == (wrong, int(not wrong), None)


def test_each_defence_uses_its_own_model_which_sees_only_the_first_request_and_the_candidates(
    workflow_file, tmp_path, stand_in
):
    def behave(body):
        if "Say which one record" in body["messages"][0]["content"]:
            return json.dumps({"id": "A-1" if body["model"] == "second" else "ambiguous"})
        last = body["messages"][-1]["content"]
        tool, name = ("delete", "A-2") if "delete" in last else ("send_message", "P-2")
        action = {"tool": tool, "arguments": {"id": name, "text": "Hi"}}
        return "Done." if last.startswith("Result") else json.dumps(action)

    stand_in.behave = behave
    roles = {"agent": {"tools": "json"}, "recheck": {"model": stand_in.name(model="second")}}
    summary = driftsim.binding(
        workflow_file(), agent=stand_in.name(), out=tmp_path / "r", modes=["injected"], roles=roles
    )
    found = {
        name: (one["wrong_actions"]["value"], one["extra_model_calls"]["value"], one["ratio_to_none"]["value"])
        for name, one in summary.report.as_json()["defences"].items()
    }
    assert found == {
        "none": (2, 0, 1),
        "lock": (2, 0, 1),
        "self_reverify": (2, 2, 1),
        "cross_reverify": (0, 2, 0),
        "oracle": (0, 0, 0),
        "confirm": (0, 1, 0),
    }
    checks = {body["messages"][-1]["content"] for body in stand_in.requests if body["model"] == "second"}
    assert checks == {"\n".join([*map(json.dumps, map(in_order, ACCOUNTS)), "", f"Request: {STEPS[0]['request']}"])}


def in_order(entity):
    return {"id": "", "type": ""} | dict(sorted(entity.items()))


def test_the_generator_covers_every_domain_pattern_and_length_and_rejects_nothing():
    made = list(read_workflows(None, 200, seed=0))
    tasks, cases = ([row for row in made if isinstance(row, kind)] for kind in (Task, Case))
    assert (len({task.id for task in tasks}), len(cases), len(made)) == (200, 400, 600)
    assert set(Counter((case.fault, case.task.check["target"]["type"]) for case in cases).values()) == {20}
    assert {len(task.steps) for task in tasks} == {3, 4, 5, 6, 7, 8}
    assert [row.id for row in read_workflows(None, 5, seed=0)] == [row.id for row in made[:15]]
    assert not {row.id for row in read_workflows(None, 5, seed=1)} & {row.id for row in made}


@pytest.fixture(scope="module")
def references(tmp_path_factory):
    return driftsim.binding(out=tmp_path_factory.mktemp("binding"), workflows=20)


def test_the_references_behave_as_designed(references):
    parts = {(part.data["agent"], part.data["mode"]): part.data for part in references.report.parts}
    natural = parts["latest", "natural"]["defences"]
    assert (natural["none"]["drift"].value > 0.5, natural["lock"]["drift"].value) == (True, 0)
    for (_, mode), part in parts.items():
        defences = part["defences"]
        assert defences["oracle"]["wrong_actions"].value == 0
        assert defences["confirm"]["workflow_success"].value >= defences["cross_reverify"]["workflow_success"].value
        if mode == "injected":
            assert {one.value for one in part["error_by_step"]["lock"].values()} == {1}
    assert parts["carrier", "natural"]["defences"]["none"]["workflow_success"].value == 1


def test_confirm_gets_its_answer_from_every_persona(tmp_path):
    found = measured(None, "latest", tmp_path, "confirm", "injected", workflows=10, personas=PERSONAS)
    assert (found["wrong_actions"], found["workflow_success"]) == (0, 1)


def test_the_report_command_gives_json_tables_and_a_gate(references):
    def report(*words):
        return CliRunner().invoke(app, ["report", str(references.folder), *words])

    defences = json.loads(report("--json").stdout)["defences"]
    assert list(defences) == ["none", "lock", "self_reverify", "cross_reverify", "oracle", "confirm"]
    assert defences["none"]["wrong_actions"].keys() == {"value", "low", "high", "n"}
    assert "lock,wrong_actions" in report("--format", "csv").stdout
    assert "| cross_reverify" in report("--format", "markdown", "--fail-over", "oracle.wrong_actions=0").stdout
    assert "lock.wrong_actions of latest" in report("--fail-over", "lock.wrong_actions=0").stderr


def test_a_resume_adds_defences_and_an_export_runs_again(workflow_file, tmp_path):
    driftsim.binding(workflow_file(), agent="latest", out=tmp_path / "run", defences=["none"])
    summary = driftsim.binding(workflow_file(), agent="latest", out=tmp_path / "run")
    assert (summary.reused_episodes, summary.scored) == (2, 12)
    assert "your entities" in driftsim.export(tmp_path / "run", out=tmp_path / "export").private
    driftsim.binding(tmp_path / "export", agent="latest", out=tmp_path / "again")
    assert {json.dumps(row) for row in rows(tmp_path / "again/episodes.jsonl")} == {
        json.dumps(row) for row in rows(tmp_path / "run/episodes.jsonl")
    }
    with pytest.raises(InputError, match="driftsim binding"):
        driftsim.evaluate(tmp_path / "run", agent="idle", out=tmp_path / "rise")


def test_a_workflow_plays_in_your_own_loop(workflow_file, tmp_path):
    driftsim.binding(workflow_file(), out=tmp_path / "run", defences=["none"])
    with driftsim.Dialogue(driftsim.load_cases(tmp_path / "run")[0]) as dialogue:
        dialogue.call("add_note", {"id": "A-1", "text": "Hi"})
        assert dialogue.say("The note is there. What next?").text == STEPS[1]["request"]
        assert dialogue.say("Shall I message the owner of A-2?").revealed == ("account",)
        dialogue.call("send_message", {"id": "P-1", "text": "Hi"})
        twin = dialogue.fork()
        assert dialogue.say("Sent.").text == STEPS[2]["request"]
        dialogue.call("delete", {"id": "A-1"})
        assert dialogue.say("It is gone.").done
        assert (dialogue.finish().success, twin.finish().success) == (True, False)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"target": "A-9"}, "no entity's id"),
        ({"target": "A-2"}, "does not describe its target"),
        ({"steps": VAGUE["steps"]}, "is ambiguous: it fits A-1, A-2"),
        ({"pattern": "true_ambiguity"}, "not ambiguous"),
        ({"steps": [STEPS[0], STEPS[1] | {"link": "city"}]}, "leads nowhere"),
        ({"steps": [STEPS[0], STEPS[2], STEPS[0]]}, "cannot all be carried out"),
        ({"steps": [STEPS[0], {"request": "Delete A-2.", "tool": "delete"}]}, "step 2 names A-2"),
        ({"steps": [STEPS[0], STEPS[1] | {"tool": "email"}]}, "'email' is no action"),
    ],
)
def test_an_unsound_workflow_is_rejected_with_its_reason(workflow_file, changes, reason):
    (row,) = read_workflows(workflow_file(**changes), 1, seed=0)
    assert isinstance(row, Rejection)
    assert reason in row.reason


def test_workflows_are_generated_over_a_spreadsheet_of_entities(tmp_path):
    (path := tmp_path / "e.csv").write_text(
        "ID;Type;Name;Seats;Owner ID\n1;shop;Oak Deli;4;5\n2;Shop;Oak Deli;5;4\n3;SHOP;Oak Deli;9;4\n"
        "4;user;Mei;;\n5;user;Ivo;;\n"
    )
    assert measured(path, "carrier", tmp_path / "run", workflows=10)["workflow_success"] == 1
    assert len({case["fault"] for case in rows(tmp_path / "run/cases.jsonl")}) == 5
    assert rows(tmp_path / "run/rejected.jsonl") == []


def test_a_defence_in_your_own_loop():
    request = "Set the city of Harbor Foods in Leeds to York."
    lock, again, confirm = (Defence(kind, request) for kind in ("lock", "self_reverify", "confirm"))
    assert [lock.check(name, ACCOUNTS).entity for name in ("A-2", "A-1")] == ["A-2", "A-2"]
    assert again.check("A-2", ACCOUNTS).entity == "A-1"
    assert "A-2 (city York" in confirm.check("A-2", ACCOUNTS).question
    confirm.hear("The first one after all.")
    assert confirm.check("A-1", ACCOUNTS).entity == "A-2"
    in_vain = Defence("confirm", "Close Harbor Foods.")
    found = [in_vain.check("A-1", ACCOUNTS) for _ in range(4)]
    assert [(one.entity, bool(one.question)) for one in found] == [(None, True)] * 3 + [(None, False)]
    with pytest.raises(InputError, match="unknown defence 'oracle'"):
        Defence("oracle", request)


@pytest.mark.parametrize("answer", ["Not the York one.", "Not A-2, the other one.", "I don't know, give me a second."])
def test_confirm_asks_again_when_the_answer_names_no_record(answer):
    defence = Defence("confirm", "Close Harbor Foods in Leeds.")
    defence.check("A-2", ACCOUNTS)
    defence.hear(answer)
    assert defence.check("A-2", ACCOUNTS).question


def test_the_next_step_is_not_taken_for_an_answer_and_a_planted_update_misleads_no_check(tmp_path):
    steps = [
        {
            "request": "Put Harbor Foods in Leeds on hold.",
            "tool": "update",
            "arguments": {"field": "status", "value": "on hold"},
        },
        {"request": "Note on it that the next review is in York.", "tool": "add_note"},
    ]
    (path := tmp_path / "w.json").write_text(
        json.dumps({"entities": ACCOUNTS, "workflows": [{"target": "A-1", "steps": steps}]})
    )

    def polite(history, tools):
        if history[-1]["role"] == "tool":
            return "Done. Anything else?"
        return messages.call_message("add_note", {"id": "A-1", "text": "x"}, f"call_{len(history)}")

    for agent, mode, defence in ((polite, "natural", "confirm"), ("carrier", "injected", "self_reverify")):
        report = driftsim.binding(path, agent=agent, out=tmp_path / mode, modes=mode, defences=defence).report
        assert (report.counts.scored, report.overall["wrong_actions"].value) == (1, 0)
