"""What a run with models must get right about money, against a stand-in server."""

import json

import pytest

import driftsim
from driftsim import InputError, RunStopped
from tests.cli.test_main import run
from tests.conftest import SET_LIMIT, rows
from tests.stand_in import Answer, echo, listening

TASK = ("Set the credit limit of Harbor Foods to 5,000.", SET_LIMIT)
PRICES = {"all": {"input_price": 1000, "output_price": 10_000}}  # 100 tokens in and 10 out make $0.20.


@pytest.fixture
def generate(stand_in, task_file, tmp_path):
    def generate(out="run", **options):
        options = {"model": stand_in.name(), "agent": ["careful"], "personas": ["rational"]} | options
        return driftsim.generate(task_file(TASK), out=tmp_path / out, **options)

    return generate


def test_a_rerun_pays_for_nothing_twice_but_another_trial_is_a_new_call(generate, stand_in):
    first = generate()
    paid = len(stand_in.requests)
    assert sum(usage.calls for usage in first.usage.values()) == paid
    assert generate(fresh=True).cached_calls >= paid == len(stand_in.requests)
    again = generate(trials=2)
    assert again.usage["speaker"].calls > 0
    assert again.cached_calls <= first.usage["listener"].calls  # Only the hearing test is the same in every trial.


def test_a_cache_can_be_shared_between_folders(generate, stand_in, tmp_path):
    generate("a", cache=tmp_path / "shared.sqlite")
    assert generate("b", cache=tmp_path / "shared.sqlite").usage == {}


def test_max_calls_stops_resumably_and_the_result_equals_an_unbroken_run(generate, stand_in, tmp_path):
    generate("whole")
    needed, stops = len(stand_in.requests), 0
    stand_in.requests.clear()
    while True:
        try:
            generate("parts", max_calls=7)
            break
        except RunStopped:
            stops += 1
            assert len(stand_in.requests) == 7 * stops
    assert len(stand_in.requests) == needed > 7
    for name in ("cases.jsonl", "episodes.jsonl"):
        assert sorted(map(str, rows(tmp_path / "parts" / name))) == sorted(map(str, rows(tmp_path / "whole" / name)))


def test_max_cost_stops_and_cost_is_counted_by_role(generate, stand_in):
    with pytest.raises(RunStopped, match=r"cost limit of \$0.5"):
        generate(roles=PRICES, max_cost=0.5, concurrency=1)
    assert len(stand_in.requests) == 3
    usage = generate(roles=PRICES).usage["faults"]
    assert (usage.input_tokens, usage.cost) == (100 * usage.calls, pytest.approx(0.2 * usage.calls))


def test_a_cost_limit_without_a_price_is_refused(generate, stand_in):
    with pytest.raises(InputError, match="needs a price"):
        generate(max_cost=1)
    assert stand_in.requests == []


def test_a_provider_error_is_recorded_and_retried_on_resume(generate, stand_in, tmp_path):
    stand_in.script = [Answer(status=500)] * 5
    options = {"roles": {"faults": {"model": "rules"}}, "concurrency": 1}
    broken = generate(**options)
    assert (broken.errored, broken.scored) == (1, broken.planned - 1)
    assert rows(tmp_path / "run" / "episodes.jsonl")[0]["status"] == "provider_error"
    mended = generate(**options)
    assert (mended.errored, mended.scored) == (0, mended.planned)


def test_an_outage_while_wording_faults_is_no_silent_fallback(generate, stand_in):
    stand_in.script = [Answer(status=500)] * 5
    assert (lambda summary: (summary.unfinished_tasks, summary.cases))(generate()) == (1, 0)
    assert generate().tasks == 1


def test_another_model_or_prompt_cannot_resume_but_other_limits_can(generate, stand_in, tmp_path):
    generate()
    assert generate(concurrency=2, timeout=9, max_calls=0).errored == 0
    with pytest.raises(InputError, match=r"faults model was openai/m@.* and is now openai/other@"):
        generate(model=stand_in.name(model="other"))
    (tmp_path / "speaker.jinja").write_text("Say: {{ draft }}")
    with pytest.raises(InputError, match="speaker prompt was"):
        generate(prompts=tmp_path)


@pytest.mark.parametrize(("able", "kept"), [("ab", True), ("a", False)])
def test_the_oracle_filter_keeps_what_two_of_three_solve_and_records_who_did(generate, stand_in, tmp_path, able, kept):
    def behave(body):
        query = SET_LIMIT if body["model"] in able else "SELECT 1"
        return (
            "Done."
            if body["messages"][-1]["role"] == "tool"
            else Answer(calls=[("run_sql", json.dumps({"query": query}))])
        )

    stand_in.behave = behave
    names = [stand_in.name(model=name) for name in "abc"]
    assert generate(model=None, oracle_models=names).tasks == kept
    assert stand_in.requests[0]["messages"][-1]["content"] == TASK[0]
    if kept:
        assert rows(tmp_path / "run" / "tasks.jsonl")[0]["solved_by"] == dict(
            zip(names, [True, True, False], strict=True)
        )
    else:
        assert f"{names[0]} solved it, {names[1]} failed" in rows(tmp_path / "run" / "rejected.jsonl")[0]["reason"]


def test_the_command_shows_usage_unknown_cost_and_the_fallback_rate(stand_in, task_file, tmp_path):
    stand_in.behave = lambda body: "" if "customer in a chat" in str(body) else echo(body)
    options = ["--role", "speaker.temperature=0.3", "--role", 'speaker.stop=["x"]', "--persona", "rational"]
    result = run("generate", task_file(TASK), "--model", stand_in.name(), *options, "--out", tmp_path / "run")
    assert result.exit_code == 0
    assert "unknown" in result.stdout
    assert "user turns. Fallback rate: 100%" in result.stdout
    assert "The local listener heard" in result.stdout
    spoken = next(request for request in stand_in.requests if "customer in a chat" in str(request))
    assert (spoken["temperature"], spoken["stop"]) == (0.3, ["x"])


def test_a_dry_run_calls_nothing_writes_nothing_and_brackets_the_real_count(stand_in, task_file, tmp_path):
    stand_in.behave = listening()
    command = ["generate", task_file(TASK), "--model", stand_in.name(), "--out", tmp_path / "run"]
    total = next(line for line in run(*command, "--dry-run").stdout.splitlines() if line.startswith("all"))
    assert stand_in.requests == []
    assert not (tmp_path / "run").exists()
    run(*command)
    low, high = (int(number.replace(",", "")) for number in total.split()[1:])
    assert low <= len(stand_in.requests) <= high


def test_a_bad_key_stops_at_once_and_reaches_no_file_or_message(stand_in, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2-secret")
    stand_in.behave = lambda body: Answer("Incorrect API key: hunter2-secret", status=401)
    model = stand_in.name().replace("://", "://me:urlpassword@")
    result = run("generate", "--model", model, "--concurrency", 1, "--role", "all.token=fieldsecret", "--out", tmp_path)
    assert (result.exit_code, len(stand_in.requests)) == (2, 1)
    assert "key was refused" in result.stderr
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()) + result.output.encode()
    assert not [secret for secret in (b"hunter2", b"urlpassword", b"fieldsecret") if secret in written]


def test_a_missing_key_is_named_before_any_work(tmp_path):
    result = run("generate", "--model", "anthropic/any", "--out", tmp_path / "run")
    assert (result.exit_code, (tmp_path / "run").exists()) == (2, False)
    assert "ANTHROPIC_API_KEY" in result.stderr
