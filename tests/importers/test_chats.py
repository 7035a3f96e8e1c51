"""Logged chats as tasks."""

import json
import re

import pytest

import driftsim
from driftsim.core.records import Call, Rejection
from driftsim.importers.chats.layouts import Chat
from driftsim.importers.chats.redaction import Redactor
from driftsim.importers.registry import read_tasks
from tests.conftest import assert_references_behave, rows

LOOK, REFUND = {"order_id": "D-3056"}, {"order_id": "D-3056", "amount": 9.99, "note": "Broken mug"}
FOUND, OPENING, QUESTION = '{"status": "delivered"}', "my mug arrived broken, i want my money back", "Which order?"
TALK = [("user", "hi there"), ("assistant", "Hello! How can I help?"), ("user", OPENING), ("assistant", QUESTION)]
TALK += [("user", "D-3056, it was 9.99")]
STEPS = [("get_order", LOOK, FOUND), ("refund_order", REFUND, "ok"), ("get_order", LOOK, '{"status": "refunded"}')]


def openai(talk=TALK, steps=STEPS):
    messages = [{"role": role, "content": text} for role, text in talk]
    for name, arguments, result in steps:
        call = {"id": "c1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        messages += [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c1", "content": result},
        ]
    return {"messages": messages}


def anthropic():
    messages = [{"role": role, "content": [{"type": "text", "text": text}]} for role, text in TALK]
    for name, arguments, result in STEPS:
        use = [
            {"type": "thinking", "thinking": "Hm."},
            {"type": "tool_use", "id": name, "name": name, "input": arguments},
        ]
        back = {"type": "tool_result", "tool_use_id": name, "content": [{"type": "text", "text": result}]}
        messages += [{"role": "assistant", "content": use}, {"role": "user", "content": [back]}]
    return [{"messages": messages}]


def sharegpt():
    turns = [{"from": {"user": "human", "assistant": "gpt"}[role], "value": text} for role, text in TALK]
    for name, arguments, result in STEPS:
        call = json.dumps({"name": name, "arguments": arguments})
        turns += [{"from": "function_call", "value": call}, {"from": "observation", "value": result}]
    return [{"conversations": turns}]


def responses():
    items = [{"role": role, "content": text} for role, text in TALK]
    for name, arguments, result in STEPS:
        call = {"type": "function_call", "call_id": "a", "name": name, "arguments": json.dumps(arguments)}
        items += [call, {"type": "function_call_output", "call_id": "a", "output": result}]
    return [{"input": items}]


def in_parts(call, result):
    messages = [{"role": role, "content": text} for role, text in TALK]
    for name, arguments, text in STEPS:
        messages += [{"role": "assistant", "content": call(name, arguments)}, {"role": "tool", "content": result(text)}]
    return [{"messages": messages}]


def hermes():
    return in_parts(
        lambda name, arguments: f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments})}\n</tool_call>",
        lambda text: f"<tool_response>\n{text}\n</tool_response>",
    )


def vercel():
    return in_parts(
        lambda name, arguments: [{"type": "tool-call", "toolCallId": "a", "toolName": name, "input": arguments}],
        lambda text: [{"type": "tool-result", "toolCallId": "a", "output": {"type": "text", "value": text}}],
    )


def bedrock():
    return in_parts(
        lambda name, arguments: [{"toolUse": {"toolUseId": "a", "name": name, "input": arguments}}],
        lambda text: [{"toolResult": {"toolUseId": "a", "content": [{"text": text}]}}],
    )


def hosted_mcp():
    calls = [
        {"type": "mcp_call", "id": "a", "name": name, "arguments": given, "output": to} for name, given, to in STEPS
    ]
    return [{"request": {"input": openai(steps=[])["messages"]}, "response": json.dumps({"output": calls})}]


def each_request():
    messages = openai()["messages"]
    replies = (at for at, message in enumerate(messages) if message["role"] == "assistant")
    return [
        {"request": {"messages": messages[:at]}, "response": {"choices": [{"message": messages[at]}]}} for at in replies
    ]


def otlp():
    chat = [{"role": role, "parts": [{"type": "text", "content": text}]} for role, text in TALK]
    for name, arguments, result in STEPS:
        chat += [
            {"role": "assistant", "parts": [{"type": "tool_call", "id": "a", "name": name, "arguments": arguments}]}
        ]
        chat += [{"role": "tool", "parts": [{"type": "tool_call_response", "id": "a", "response": result}]}]

    def span(**attributes):
        listed = [
            {"key": f"gen_ai.{k}.messages", "value": {"stringValue": json.dumps(v)}} for k, v in attributes.items()
        ]
        return {"traceId": "5b8e", "attributes": listed}

    spans = [span(), *(span(input=chat[:at], output=[chat[at]]) for at in (9, 1, 3, 5, 7))]
    return [{"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}]


def numbered_attributes():
    attributes = {}
    for at, message in enumerate(openai()["messages"]):
        attributes |= {f"gen_ai.prompt.{at}.{name}": value for name, value in message.items() if name != "tool_calls"}
        for call in message.get("tool_calls", ()):
            attributes |= {f"gen_ai.prompt.{at}.tool_calls.0.{name}": value for name, value in call["function"].items()}
    return [{"name": "chat", "context": {"trace_id": "0x5b8e"}, "attributes": attributes}]


@pytest.fixture
def log(tmp_path):
    def write(*lines):
        (path := tmp_path / "log.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        return path

    return write


@pytest.mark.parametrize(
    "layout",
    [
        anthropic,
        sharegpt,
        responses,
        each_request,
        otlp,
        numbered_attributes,
        lambda: openai()["messages"],
        hermes,
        vercel,
        bedrock,
        hosted_mcp,
    ],
)
def test_every_layout_gives_the_same_task(log, layout):
    [expected], [found] = read_tasks(log(openai())).items, read_tasks(log(*layout())).items
    assert (found.id, found.real_opening) == (expected.id, OPENING)


def test_the_real_opening_is_a_case_that_hides_what_was_said_later(log):
    [case] = [case for case in driftsim.load_cases(log(openai())) if case.fault == "real_opening"]
    assert case.task.instruction == f"{OPENING}. The order id is D-3056 and the amount is 9.99."
    assert (case.opening, {fact.value for fact in case.hidden}) == (OPENING, {"D-3056", "9.99"})
    with driftsim.Dialogue(case) as dialogue:
        assert "D-3056" in dialogue.say("What is the order number?").text
        assert dialogue.call("get_order", LOOK) == FOUND


@pytest.mark.parametrize(
    ("arguments", "succeeds"), [(REFUND | {"note": "Another wording"}, True), (REFUND | {"amount": 19.99}, False)]
)
def test_no_look_up_is_required_and_only_what_the_person_gave_must_match(log, arguments, succeeds):
    with driftsim.Dialogue(driftsim.load_cases(log(openai()))[0].task) as dialogue:
        dialogue.call("refund_order", arguments)
        assert dialogue.finish().success is succeeds


def test_a_later_request_and_a_failed_call_are_no_part_of_the_task(log):
    first = openai(
        [("user", "Cancel order A-1.")],
        [("cancel_order", {"id": "A1"}, "Error: 404"), ("cancel_order", {"id": "A-1"}, "ok")],
    )
    second = openai(
        [("assistant", "Done. Anything else?"), ("user", "Cancel B-2.")], [("cancel_order", {"id": "B-2"}, "ok")]
    )
    [task] = read_tasks(log({"messages": first["messages"] + second["messages"]})).items
    assert (task.instruction, task.solution) == (
        "Cancel order A-1.",
        (Call(tool="cancel_order", arguments={"id": "A-1"}),),
    )


def test_an_amount_that_the_old_agent_made_up_rejects_the_task(log, tmp_path):
    summary = driftsim.perturb(log(openai(), openai([("user", "Refund order D-3056.")])), out=tmp_path / "run")
    [reason] = [row["reason"] for row in rows(tmp_path / "run/rejected.jsonl") if row["stage"] == "task"]
    assert (summary.tasks, reason) == (1, "the instruction does not give a value: amount is '9.99'")
    assert "may have been wrong" in " ".join(summary.notices)


def test_a_bad_chat_is_rejected_and_a_log_with_no_calls_gives_unverified_tasks(log):
    task, bad = read_tasks(log(openai(steps=[]), {"messages": [{"role": "assistant", "tool_calls": [7]}]})).items
    assert (task.instruction, task.solution, type(bad), bad.source) == (OPENING, (), Rejection, "log.jsonl:2")


def test_each_value_gets_one_stand_in_in_all_its_spellings():
    text = (
        "Zoe@Shop.org or zoe@shop.org, not bo@x.io. (415) 867-2345, +1 415 867 2345 or 020 7946 0958. Card "
        '4242 4242 4242 4242, {"card": 4242424242424242, "note": "a\\nzoe@shop.org"}. '
        "Order 1234567890123456, 2026-03-04."
    )
    assert Redactor().text(text) == (
        "person1@example.com or person1@example.com, not person2@example.com. (415) 555-0101, +1 415 555 0101 or "
        '020 7555 0102. Card 4000 0000 0000 0010, {"card": 4000000000000010, "note": "a\\nperson1@example.com"}. '
        "Order 1234567890123456, 2026-03-04."
    )


@pytest.mark.parametrize("redact", [False, True])
def test_personal_data_is_replaced_or_pointed_out_and_publishing_warns(log, tmp_path, redact):
    mail = ("send_invoice", {"email": "zoé@shop.org", "order_id": "A-7"}, json.dumps({"sent": "zoé@shop.org"}))
    path = log(openai([("user", "Send the invoice for order A-7 to zoé@shop.org.")], [mail]))
    summary = driftsim.generate(path, out=(run := tmp_path / "run"), redact=redact, personas=["rational"])
    stored = b"".join(path.read_bytes() for path in run.rglob("*.*"))
    assert (summary.tasks, b"shop.org" in stored, "--redact" in " ".join(summary.notices)) == (
        1,
        not redact,
        not redact,
    )
    assert "real chats" in driftsim.export(run, out=tmp_path / "set").private[0]


def test_each_reported_chat_yields_a_task_and_a_case(failing, tmp_path):
    driftsim.generate(failing / "logs.jsonl", tools=failing / "tools.json", out=tmp_path, personas=["rational"])
    assert len({case["task_id"] for case in rows(tmp_path / "cases.jsonl")}) == 10
    assert_references_behave(tmp_path)


@pytest.mark.slow
def test_most_public_chats_with_a_call_yield_a_task(public, tmp_path):
    chats = json.loads((path := public / "logs/glaive-sharegpt.json").read_text())
    with_a_call = sum(any(turn["from"] == "function_call" for turn in chat["conversations"]) for chat in chats)
    assert driftsim.generate(path, out=tmp_path, personas=["rational"]).tasks >= 0.8 * with_a_call
    assert_references_behave(tmp_path)


def test_calls_in_an_unknown_layout_are_not_dropped_in_silence(log):
    unknown = {"role": "assistant", "content": [{"functionCall": {"name": "refund_order", "args": REFUND}}]}
    _, rejected = read_tasks(log(openai(), {"messages": [{"role": "user", "content": OPENING}, unknown]})).items
    assert "functionCall" in rejected.reason


def test_rows_of_single_messages_are_gathered_by_their_chat(log):
    other = openai([("user", "Where is order D-3056?")], STEPS[:1])["messages"]
    chats = [
        [message | {"conversation_id": at} for message in one] for at, one in enumerate([openai()["messages"], other])
    ]
    found = read_tasks(log(chats[0][0], *chats[1], *chats[0][1:])).items
    assert [task.solution[-1].tool for task in found] == ["refund_order", "get_order"]


@pytest.mark.parametrize(
    ("result", "failed"),
    [
        ('{"success": false}', True),
        ('{"detail": "Not Found"}', True),
        ('{"status": "error", "message": "declined"}', True),
        ('{"content": [], "isError": true}', True),
        ('{"id": 3, "error": {"code": 9}}', True),
        ("Traceback (most recent call last):\n  ...", True),
        ("An error occurred while running the tool.", True),
        ('{"error": null, "refund": "R-1"}', False),
        ('{"payment": "P-1", "status": "failed"}', False),
        ("No error.", False),
    ],
)
def test_a_call_that_failed_is_no_part_of_the_solution(log, result, failed):
    [task] = read_tasks(log(openai(steps=[STEPS[0], ("refund_order", REFUND, result)]))).items
    assert (task.solution[-1].tool != "refund_order") is failed


@pytest.mark.parametrize(("said", "sent"), [("(415) 867-5309", "+14158675309"), ("07911 123456", "+447911123456")])
def test_a_phone_number_may_be_sent_with_its_country_code(log, said, sent):
    path = log(openai([("user", f"Text {said} about the visit")], [("send_text", {"to": sent}, "ok")]))
    [slot] = (task := driftsim.load_cases(path)[0].task).frame.slots
    assert [task.instruction[start:end] for start, end in slot.spans] == [said]


def test_odd_spellings_and_a_chats_tools_are_redacted():
    text = "no.4012888888881881, 5105.1051.0510.5100, ?to=bo.real%40x.io, jo.o'neil@x.io, +44 7911 123456, 447911123456"
    chat = Redactor().chat(Chat(1, [{"role": "user", "content": text}], [{"description": "For kate@x.io"}]))
    assert not re.search(r"8888|1051|real|jo\b|123456|kate", repr(chat))
