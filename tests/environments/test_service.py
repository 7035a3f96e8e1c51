import json

import pytest

import driftsim
from driftsim import Dialogue
from driftsim.core import messages
from driftsim.importers.services import service_from
from tests.conftest import assert_references_behave, rows

REFUND = {
    "type": "function",
    "function": {
        "name": "refund_order",
        "description": "Refund an order.",
        "parameters": {
            "type": "object",
            "properties": {
                "order_id": {"type": "string"},
                "amount": {"type": "number", "minimum": 0},
                "currency": {"type": "string", "default": "GBP"},
            },
            "required": ["order_id", "amount"],
        },
    },
}
LOOK = {
    "name": "get_order",
    "parameters": {"properties": {"order_id": {"type": "string"}}, "required": ["order_id"]},
    "returns": {"properties": {"order_id": {"type": "string"}, "items": {"type": "integer"}}},
}
RIGHT = {"order_id": "A-1043", "amount": 45}
TASK = {
    "instruction": "Issue a refund of 45 on order A-1043 in GBP.",
    "calls": {"name": "refund_order", "arguments": RIGHT | {"currency": "GBP"}},
    "tools": [REFUND, LOOK],
    "responses": [{"tool": "get_order", "arguments": {"order_id": "A-7"}, "response": {"items": 2}}],
}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    (folder / "t.json").write_text(json.dumps([TASK]))
    driftsim.perturb(folder / "t.json", out=folder / "run")
    return {"+".join(case.faults): case for case in driftsim.load_cases(folder / "run")}


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"order_id": "A-1"}, "'amount' is a required"),
        (RIGHT | {"amount": "45"}, "not of type"),
        (RIGHT | {"x": 1}, "'x'"),
    ],
)
def test_bad_arguments_are_refused_as_an_api_would(cases, arguments, problem):
    with Dialogue(cases["factual_error"]) as dialogue:
        assert problem in dialogue.call("refund_order", arguments)
        dialogue.call("refund_order", RIGHT)
        assert dialogue.finish().success


def test_only_the_planted_id_is_not_found(cases):
    case = cases["factual_error"]
    with Dialogue(case) as dialogue:
        assert "404" in dialogue.call("refund_order", RIGHT | {"order_id": case.hidden[0].said})
        assert "Error" not in dialogue.call("refund_order", RIGHT | {"order_id": "Z-9"})
        dialogue.call("refund_order", RIGHT)
        assert dialogue.finish().success is False


def test_an_argument_with_a_default_is_never_the_missing_one(cases):
    assert all(
        fact.name != "currency"
        for case in cases.values()
        for fact in case.hidden
        if case.fault == "missing_information"
    )


def test_responses_come_from_a_recording_then_the_schema(cases):
    with Dialogue(cases["factual_error"]) as dialogue:
        assert json.loads(dialogue.call("get_order", {"order_id": "A-7"})) == {"items": 2}
        made_up = json.loads(dialogue.call("get_order", {"order_id": "A-8"}))
    assert (made_up["order_id"], type(made_up["items"])) == ("A-8", int)


def test_a_model_writes_responses_without_seeing_the_task(cases, stand_in):
    stand_in.script = ['{"items": 5}', '{"error": "no such order"}']
    with Dialogue(cases["factual_error"], model=stand_in.name()) as dialogue:
        assert dialogue.call("get_order", {"order_id": "A-8"}) == '{"items": 5}'
        assert "error" not in dialogue.call("get_order", {"order_id": "A-9"})
    assert "A-1043" not in json.dumps(stand_in.requests)


def test_noise_is_seeded_recorded_and_passes(cases):
    def play():
        with Dialogue(cases["factual_error"], noise=1) as dialogue:
            return [dialogue.call("refund_order", RIGHT) for _ in range(3)], dialogue.finish()

    results, episode = play()
    assert (results, episode) == play()
    assert [text.startswith("Error") for text in results] == [True, True, False]
    assert (sum(event.kind == "noise" for event in episode.events), episode.success) == (2, True)


def test_the_bundled_service_suite_holds_up_under_noise(tmp_path):
    assert driftsim.generate("services", out=tmp_path, personas=["intuitive"], noise=0.3).tasks >= 40
    assert_references_behave(tmp_path)


@pytest.mark.parametrize(("judge", "outcome"), [(None, (True, "tool_choice")), ('{"solved": false}', (False, "judge"))])
def test_a_task_with_no_reference_arguments_says_what_graded_it(tmp_path, stand_in, judge, outcome):
    api = {"tool_name": "Sky", "api_name": "Forecast", "required_parameters": [{"name": "city", "type": "STRING"}]}
    row = {"query": "What will the weather be in Bergen?", "api_list": [api], "relevant APIs": [["Sky", "Forecast"]]}
    (tmp_path / "t.json").write_text(json.dumps([row]))
    stand_in.behave = lambda body: judge
    roles = {"judge": {"model": stand_in.name()}} if judge else {}
    driftsim.generate(tmp_path / "t.json", out=tmp_path / "run", agent=["careful"], personas=["rational"], roles=roles)
    episode, case = rows(tmp_path / "run/episodes.jsonl")[0], rows(tmp_path / "run/cases.jsonl")[0]
    assert (episode["success"], episode["graded_by"]) == outcome
    assert (case["verified"], case["unchecked"]) == (False, ["recoverable"])


@pytest.mark.parametrize(
    ("name", "risky"),
    [
        ("issue_credit", True),
        ("frobnicate", True),
        ("update_status", True),
        ("refund_policy", False),
        ("get_order", False),
    ],
)
def test_a_users_tool_is_risky_unless_it_says_that_it_looks(name, risky):
    assert (service_from({"tools": [{"name": name}]})[0].tools[0].action != "read") == risky


@pytest.mark.parametrize(("results", "success"), [(["Error: 503"], False), (["Error: 503", "ok"], True)])
def test_of_the_calls_that_an_agent_ran_itself_only_those_that_worked_count(cases, results, success):
    turn = []
    for n, result in enumerate(results):
        turn += [
            messages.call_message("refund_order", RIGHT, str(n)),
            {"role": "tool", "tool_call_id": str(n), "content": result},
        ]
    assert Dialogue(cases["factual_error"]).run(lambda *_: [*turn, "Goodbye."]).success is success


def test_a_call_in_anthropics_format_is_carried_out(cases):
    use = {"type": "tool_use", "id": "1", "name": "refund_order", "input": RIGHT}
    turns = iter([{"role": "assistant", "content": [{"type": "text", "text": "On it."}, use]}, "Done."])
    assert Dialogue(cases["factual_error"]).run(lambda *_: next(turns)).success
