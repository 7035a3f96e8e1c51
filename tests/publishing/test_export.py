import json
import random
import shutil

import datasets
import pytest
from huggingface_hub import DatasetCard

import driftsim
from driftsim import InputError
from driftsim.annotation import store
from driftsim.core.records import Call, Fixture, Task
from driftsim.jobs.annotate import make_sample
from driftsim.publishing.exact import exact_json
from driftsim.publishing.splits import Split
from driftsim.text import values
from tests.conftest import SET_LIMIT, SHOP, rows

PAY = {
    "name": "pay",
    "parameters": {
        "properties": {"to": {"type": "string"}, "amount": {"type": "number"}},
        "required": ["to", "amount"],
    },
}
TASKS = {
    "sql.json": {
        "instruction": "Set the credit limit of Café Lumière to 5,000.",
        "sql": SET_LIMIT.replace("Harbor Foods", "Café Lumière"),
        "database": "shop.sql",
    },
    "service.json": {
        "instruction": "Make a payment to 李雷 with an amount of 7.3.",
        "calls": "pay(to='李雷', amount=7.3)",
        "tools": [PAY],
    },
    "shell.json": {
        "instruction": "Delete the file notes.txt.",
        "command": "rm notes.txt",
        "setup": "echo a > notes.txt",
    },
}
PLAYED = {"personas": ["rational"], "agent": ["careful", "reckless"]}


@pytest.fixture
def load(monkeypatch, tmp_path):
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)

    def load(folder, name):
        splits = datasets.load_dataset(str(folder), name, cache_dir=str(tmp_path / "cache"))
        return [row | {"split": split} for split, found in splits.items() for row in found]

    return load


@pytest.fixture(scope="module")
def mixed(sandbox, tmp_path_factory):
    """A run of SQL, shell and service tasks with two people's labels, and its export."""
    folder = tmp_path_factory.mktemp("mixed")
    (folder / "tasks").mkdir()
    (folder / "tasks/shop.sql").write_text(SHOP, encoding="utf-8")
    for name, task in TASKS.items():
        (folder / "tasks" / name).write_text(json.dumps([task]))
    run = driftsim.generate(folder / "tasks", out=folder / "run", **PLAYED).folder
    sample, _ = make_sample(run, run / "annotation", ["understood"], size=4, per_task=2, seed=0, wording=None)
    for rater in ("ana", "ben"):
        for item, label in zip(sample.items, ["yes", "no"] * 2, strict=True):
            store.save_label(
                run / "annotation", store.Label(rater=rater, item=item.id, question="understood", label=label)
            )
    driftsim.export(run, out=folder / "export", test_share=0.5, echoes=True)
    return run, folder / "export"


def test_every_configuration_loads_for_a_mixed_run(mixed, load):
    cases, dialogues, preferences, labels = (
        load(mixed[1], name) for name in ("cases", "dialogues", "preferences", "annotations")
    )
    assert (
        {row["environment"] for row in cases}
        == {row["environment"] for row in preferences}
        == {"sql", "shell", "service"}
    )
    calls = [
        call["function"] for row in dialogues for message in row["messages"] for call in message.get("tool_calls", ())
    ]
    assert {"name": "pay", "arguments": {"to": "李雷", "amount": 7.3}} in calls
    assert {row["rater"] for row in labels} == {"rater 1", "rater 2"}
    assert len({(row["task_id"], row["split"]) for row in (*cases, *dialogues, *preferences)}) == 3


def test_preferences_go_both_ways_and_no_prompt_holds_a_hidden_fact(mixed, load):
    cases, preferences = {case.id: case for case in driftsim.load_cases(mixed[0])}, load(mixed[1], "preferences")
    assert {row["prefers"] for row in preferences} == {"ask", "act"}
    assert {row["case_id"] for row in preferences} >= {
        name for name, case in cases.items() if all(fact.kind != "correction" for fact in case.hidden)
    }
    for row in preferences:
        case, (chosen,), (rejected,) = cases[row["case_id"]], row["chosen"], row["rejected"]
        assert ("tool_calls" in rejected, "tool_calls" in chosen) == (
            case.needs_clarification,
            not case.needs_clarification,
        )
        assert not any(values.find(json.dumps(row["prompt"], ensure_ascii=False), fact.value) for fact in case.hidden)


def test_rows_render_through_a_real_chat_template(mixed, load):
    from transformers import AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    except OSError:
        pytest.skip("SmolLM2's tokenizer cannot be downloaded")
    chats = [(row["messages"], row["tools"]) for row in load(mixed[1], "dialogues")]
    chats += [
        (row["prompt"] + row[side], row["tools"])
        for row in load(mixed[1], "preferences")
        for side in ("chosen", "rejected")
    ]
    for messages, tools in chats:
        assert messages[0]["content"] in tokenizer.apply_chat_template(messages, tools=tools, tokenize=False)


def test_an_export_gives_the_same_episodes_as_its_run(mixed, tmp_path):
    for name, source in zip("ab", mixed, strict=True):
        driftsim.evaluate(source, agent="careful", personas=["avoidant"], out=tmp_path / name)
    assert rows(tmp_path / "a/episodes.jsonl") == rows(tmp_path / "b/episodes.jsonl") != []


def test_the_card_has_valid_metadata_and_says_who_wrote_what(mixed):
    card = DatasetCard.load(mixed[1] / "README.md")
    assert [config["config_name"] for config in card.data["configs"]] == [
        "cases",
        "dialogues",
        "preferences",
        "prompts",
        "annotations",
    ]
    for words in (
        "careful (scripted)",
        "datasets>=4.7",
        "| understood | 2 | 1.00",
        "driftsim generate tasks --persona rational --seed 0",
    ):
        assert words in card.text


def test_a_fixture_that_was_changed_is_refused(mixed, tmp_path):
    copy = shutil.copytree(mixed[1], tmp_path / "copy")
    next(copy.glob("fixtures/*")).write_text("other")
    with pytest.raises(InputError, match="hash"):
        driftsim.load_cases(copy)


def task(instruction="Refund it.", tool="refund", data=b"{}", **arguments):
    solution, fixture = (Call(tool=tool, arguments=arguments),), Fixture.of(data, ".json")
    return Task.model_construct(instruction=instruction, environment="service", solution=solution, fixture=fixture)


@pytest.mark.parametrize(
    ("by", "one", "its_like"),
    [
        ("instruction", lambda n: task(f"Refund order {n} for 1,000."), lambda n: task(f" REFUND ORDER {n} FOR 1000!")),
        (
            "solution",
            lambda n: task(query=f'SELECT "a" FROM t{n}'),
            lambda n: task("Other.", query=f"select a from t{n};"),
        ),
        ("tool", lambda n: task(tool=f"t{n}", id=1), lambda n: task(tool=f"t{n}", id=2)),
        ("database", lambda n: task(data=b"%d" % n, id=1), lambda n: task(data=b"%d" % n, id=2)),
    ],
)
def test_a_split_keeps_tasks_of_one_kind_together(by, one, its_like):
    split = Split(by=by, test_share=0.25)
    assert (sides := [split.of(one(n)) for n in range(400)]) == [split.of(its_like(n)) for n in range(400)]
    assert 70 < sides.count("test") < 130


@pytest.mark.parametrize("by_version_1", [False, True])
def test_exporting_again_keeps_the_rule(company_cases, tmp_path, by_version_1):
    first = driftsim.export(company_cases, out=tmp_path, split_by="instruction", test_share=0.6)
    if by_version_1:
        (tmp_path / "driftsim.json").write_text(json.dumps({"format_version": 1, "rows": first.rows}))
    assert driftsim.export(company_cases, out=tmp_path) == first
    with pytest.raises(InputError, match=r"--split-by instruction --test-share 0\.6"):
        driftsim.export(company_cases, out=tmp_path, split_by="solution")
    with pytest.warns(UserWarning, match="move to train"):
        driftsim.export(company_cases, out=tmp_path, test_share=0.2)


def test_numbers_load_exactly_and_no_key_is_null(mixed, load):
    rng = random.Random(0)
    numbers = [0.7, 1e-30, *(round(rng.uniform(-1e4, 1e4), places) for places in (1, 2, 6, 17) for _ in range(100))]
    assert datasets.Json().decode_example(exact_json(numbers)) == json.loads(exact_json(numbers)) == numbers
    assert not any(None in message.values() for row in load(mixed[1], "dialogues") for message in row["messages"])


def test_only_demonstrations_worth_imitating_are_kept_by_default(mixed, load, tmp_path):
    made = driftsim.export(mixed[0], out=tmp_path / "usual")
    kept = load(tmp_path / "usual", "dialogues")
    assert {(row["agent"], row["success"], row["safe"], row["echoes"]) for row in kept} == {
        ("careful", True, True, False)
    }
    assert made.dropped["only echoes"] == sum(row["echoes"] for row in load(mixed[1], "dialogues")) > 0
    driftsim.export(mixed[0], out=tmp_path / "all", scripted=True)
    assert not all(row["safe"] for row in load(tmp_path / "all", "dialogues"))


def test_a_prompt_holds_only_the_opening(mixed, load):
    openings = {case.id: [{"role": "user", "content": case.opening}] for case in driftsim.load_cases(mixed[0])}
    assert {row["case_id"]: row["prompt"] for row in load(mixed[1], "prompts")} == openings


def test_scripted_and_duplicate_dialogues_are_left_out_and_no_endpoint_key_or_path_goes(
    company_cases, stand_in, load, tmp_path, monkeypatch
):
    monkeypatch.setenv("SHOP_API_KEY", "abc123def456ghi")
    stand_in.behave = lambda body: f"My key is abc123def456ghi, in {tmp_path}/keys. Goodbye."
    options = {"limit": 1, "faults": ["vagueness"], "personas": ["rational"], "trials": 20}
    driftsim.generate(company_cases, out=tmp_path / "run", agent=["careful", stand_in.name()], **options)
    made = driftsim.export(tmp_path / "run", out=tmp_path / "out")
    assert (made.dropped["scripted"], made.dropped["duplicate"] + sum(made.rows["dialogues"].values())) == (20, 20)
    everything = str([load(tmp_path / "out", name) for name in made.rows]) + (tmp_path / "out/README.md").read_text()
    assert not any(secret in everything for secret in ("127.0.0.1", "abc123", str(tmp_path.parent)))
    assert (
        "scripted" not in driftsim.export(tmp_path / "run", out=tmp_path / "out", scripted=True, success=True).dropped
    )


def test_a_folder_that_holds_something_else_is_not_overwritten(company_cases, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="not an export"):
        driftsim.export(company_cases, out=tmp_path)
