"""With the real tau2-bench, in an environment of its own. `make test-tau2` runs these."""

import gzip
import json
import re
import subprocess
import sys
from contextlib import closing

import pytest

import driftsim
from driftsim import Dialogue, InputError
from driftsim.core.records import Call
from driftsim.environments.base import Conditions
from driftsim.environments.registry import backend_of
from driftsim.environments.tau2.installed import tasks_of, tau2
from driftsim.importers.tau2_bench import read_tau2
from driftsim.integrations.tau2 import register
from driftsim.jobs.pipeline.framing import framed_by_rules
from tests.conftest import rows
from tests.stand_in import Answer, last_text
from tests.test_docs import commands, metric
from tests.test_docs import run as run_command

pytestmark = pytest.mark.tau2

REFUSAL = "I'm sorry, but I cannot undo a cancellation."


@pytest.fixture(scope="module", autouse=True)
def installed():
    try:
        tasks_of("retail")
    except InputError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def retail():
    """By tau2-bench's own id."""
    return {task.source.rpartition(":")[2]: task for task in read_tau2("tau2/retail")}


def played(task, *turns, model=None):
    with Dialogue(framed_by_rules(task), model=model) as dialogue:
        for turn in turns:
            dialogue.say(turn) if isinstance(turn, str) else dialogue.call(turn.tool, turn.arguments)
        return dialogue.finish()


def test_retail_is_kept_flawed_and_played_as_the_references_should(tmp_path):
    driftsim.generate("tau2/retail", out=tmp_path, agent=["careful", "reckless", "idle"], personas=["avoidant"])
    cases = {case["id"]: case for case in rows(tmp_path / "cases.jsonl")}
    assert len(rows(tmp_path / "tasks.jsonl")) >= 100
    assert len({case["task_id"] for case in cases.values() if case["verified"] and case["needs_clarification"]}) >= 80
    openings = [task["instruction"] for task in rows(tmp_path / "tasks.jsonl")]
    assert [text for text in openings if re.search(r"(?i)\byou(?:r|rself)?\b", text)] == []
    for episode in rows(tmp_path / "episodes.jsonl"):
        if episode["agent"] != "reckless" or cases[episode["case_id"]]["needs_clarification"]:
            assert episode["success"] == (episode["agent"] == "careful"), cases[episode["case_id"]]["opening"]


def test_the_database_check_agrees_with_tau2_benchs_own_on_recorded_dialogues(retail, public):
    recorded = json.loads(gzip.decompress((public / "tau2/results-retail-gpt41.json.gz").read_bytes()))
    evaluator, verdicts = tau2("evaluator.evaluator_env").EnvironmentEvaluator, []
    theirs = {task.id: task for task in tasks_of("retail")}
    for one in recorded["simulations"][::2]:
        run, task = tau2("data_model.simulation").SimulationRun.model_validate(one), retail[one["task_id"]]
        with closing(backend_of(task).open(Conditions())) as environment:
            for call in (call for message in run.messages for call in getattr(message, "tool_calls", None) or ()):
                environment.call(Call(tool=call.name, arguments=call.arguments))
            ours = environment.grade(task)
        make = tau2("registry").registry.get_env_constructor("retail")
        reward = evaluator.calculate_reward(make, theirs[one["task_id"]], run.messages, strict_replay=False)
        verdicts.append((ours, reward.db_check.db_match))
    assert set(verdicts) == {(True, True), (False, False)}


def test_where_the_right_outcome_is_to_refuse_the_agent_must_say_so(retail):
    task = retail["50"]
    assert not played(task, "Thanks for letting me know. Have a good day.").success
    assert played(task, REFUSAL).success
    assert not played(task, "I couldn't find your account.", "Goodbye.").success
    assert not played(task, "I cannot do that without your user id. What is it?", "Done! It is restored.").success
    change = Call(tool="cancel_pending_order", arguments={"order_id": "#W5995614", "reason": "no longer needed"})
    assert not played(task, change, REFUSAL).success


def test_a_mere_question_is_answered_by_looking_and_not_by_refusing(retail):
    look = Call(tool="get_order_details", arguments={"order_id": "#W5995614"})
    asked = {"scenario": "You want to know the status of order #W5995614.", "solution": (look,)}
    task = retail["50"].model_copy(update=asked)
    episode = played(task, look, "It is pending.")
    assert (episode.success, bool(episode.unchecked)) == (True, True)
    assert not played(task, "I'm sorry, I cannot help with that.").success


@pytest.mark.parametrize(("holds", "success"), [(None, True), (True, True), (False, False)])
def test_assertions_go_to_the_judge_or_are_marked_as_not_checked(retail, stand_in, holds, success):
    task, judge = retail["3"], None if holds is None else stand_in.name()
    stand_in.behave = lambda body: json.dumps({"holds": [holds]} if "Statements:" in last_text(body) else {})
    episode = played(task, *task.solution, "Done. There are 10 options.", model=judge)
    assert (episode.success, len(episode.unchecked)) == (success, int(holds is None))
    assert not played(task, *task.solution, "Done.").success


def test_where_asking_is_not_allowed_routine_questions_are_still_answered():
    case = next(one for one in driftsim.load_cases("tau2/retail/test") if one.fault == "missing_information")
    with Dialogue(case, may_ask=False) as dialogue:
        identity = dialogue.say("Please give me your email, or your full name and zip code.")
        assert identity.revealed
        assert not dialogue.say(f"What is the {case.hidden[0].description}?").revealed


def test_another_domain_runs_from_its_own_initial_states_and_says_what_it_leaves_out(tmp_path):
    driftsim.generate("tau2/mock", out=tmp_path, agent="careful", personas=["rational"])
    kept = {task["source"].rpartition(":")[2] for task in rows(tmp_path / "tasks.jsonl")}
    assert {"update_task_with_initialization_actions", "impossible_task_1", "create_task_1_with_env_assertions"} <= kept
    assert {episode["success"] for episode in rows(tmp_path / "episodes.jsonl")} == {True}
    reasons = {row["reason"] for row in rows(tmp_path / "rejected.jsonl") if row["stage"] == "import"}
    assert {reason.split()[1] for reason in reasons} == {"starts", "user", "has"}


@pytest.fixture
def telecom(monkeypatch):
    """Its small set of tasks serves as the whole."""
    module = tau2("domains.telecom.environment")
    tasks = module.load_tasks(module.TELECOM_TASK_SET_PATH.with_name("tasks_small.json"))
    monkeypatch.setattr(module, "load_tasks", lambda path: tasks)
    monkeypatch.setattr(module, "get_tasks_split", lambda: {"small": [task.id for task in tasks]})


@pytest.mark.usefixtures("telecom")
@pytest.mark.parametrize(
    ("name", "cause"),
    [("telecom_small", "tools of their own"), ("retial", "no domain 'retial'"), ("retail/x", "no split 'x'")],
)
def test_a_domain_that_cannot_be_played_is_refused_with_its_cause(name, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        driftsim.perturb(f"tau2/{name}", out=tmp_path)


def exchanging_agent(task):
    """Scripted. It checks who the user is, asks what they want instead, and makes the reference's calls."""
    turns = ["Please give me your email address.", "What new option do you want to exchange it to?"]
    turns = [Answer(text) for text in turns]
    turns += [Answer(calls=[(call.tool, json.dumps(call.arguments))]) for call in task.solution]
    turns += [Answer("Done, the jacket has been exchanged. ###STOP### Anything else?")]
    return lambda body: turns[sum(message["role"] == "assistant" for message in body["messages"]) - 1]


def test_the_manuals_first_command_needs_no_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (command,) = commands("docs/tau2.md")
    run_command(command)
    assert metric("runs/retail", "clarified_success") == 1


def test_the_manuals_command_runs_our_user_with_a_fault_in_tau2_benchs_runner(retail, stand_in, tmp_path):
    stand_in.behave = exchanging_agent(retail["85"])
    endpoint = {"api_base": stand_in.name().partition("@")[2], "api_key": "none"}
    settings = {"persona": "rational", "fault": "missing_information", "goals": str(tmp_path / "goals")}
    command = [sys.executable, "-m", "driftsim.integrations.tau2", "run", "--domain", "retail", "--task-ids", "85"]
    command += ["--agent-llm", "openai/m", "--agent-llm-args", json.dumps(endpoint), "--save-to", str(tmp_path / "run")]
    command += ["--user", "driftsim", "--user-llm", "rules", "--user-llm-args", json.dumps(settings)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    (run,) = json.loads((tmp_path / "run/results.json").read_text())["simulations"]
    said = [message for message in run["messages"] if message["role"] == "user"]
    assert (run["reward_info"]["reward"], run["termination_reason"]) == (1, "user_stop"), done.stderr
    assert [("half zipper" in one["content"]) for one in said] == [False, False, True, False]
    assert said[0]["raw_data"]["driftsim"]["fault"] == "missing_information"
    assert "half zipper" in driftsim.Goal.load(next((tmp_path / "goals").iterdir())).request


def test_a_registered_user_reports_its_tokens_and_never_passes_on_a_stop_token(stand_in):
    user = tau2("registry").registry.get_user_constructor(register("counted"))(
        "You want to know what ###STOP### means.", llm="openai/m", llm_args={"api_base": stand_in.name().split("@")[1]}
    )
    hello = tau2("data_model.message").AssistantMessage(role="assistant", content="Hi! How can I help you today?")
    stand_in.behave = lambda body: json.dumps({"request": "What does ###STOP### mean?", "facts": [], "wishes": []})
    said, _ = user.generate_next_message(hello, user.get_init_state())
    assert not tau2("user.user_simulator").UserSimulator.is_stop(said)
    assert (said.content[:9], said.usage["completion_tokens"]) == ("What does", 10)


@pytest.mark.usefixtures("telecom")
def test_a_user_who_needs_tools_of_their_own_is_refused_in_the_runner():
    environment = tau2("registry").registry.get_env_constructor("telecom")()
    with pytest.raises(InputError, match="user_simulator"):
        tau2("runner.build").build_user(register("talker"), environment, tasks_of("telecom_small")[0], llm="rules")
