"""The model here is a scripted stand-in. These tests check what code does with its answers."""

import json
import re

import pytest

import driftsim
from driftsim.core.errors import Rejected
from driftsim.perturbations.cases import proved_cases
from driftsim.perturbations.wording_checks import check_wording
from tests.conftest import SET_LIMIT, assert_references_behave, rows
from tests.stand_in import echo, last_text

TASK = ("Set the credit limit of Harbor Foods to 5,000.", SET_LIMIT)
LARGEST = (
    "Which customer has the highest credit limit?",
    "SELECT name FROM customers ORDER BY credit_limit DESC LIMIT 1",
)
READ = {"details": {}, "jobs": ["set a limit"], "needs_asking": False, "scratch_work": False}
CLEAN = READ | {"details": {"new_credit_limit": "5,000", "customer_name": "Harbor Foods"}}
BIGGEST = {
    "fault": "lexical_ambiguity",
    "words": "highest credit limit",
    "said": "biggest",
    "name": "measure",
    "about": "what makes a customer big",
    "meant": "by credit limit",
    "rival": "by order limit",
    "other_solution": "SELECT name FROM customers ORDER BY order_limit DESC LIMIT 1",
}


@pytest.fixture
def run(stand_in, task_file, tmp_path):
    """One fault's cases, from a model that proposes, writes and reads as it is told."""

    def perturb(fault, *, task=TASK, ideas=None, writes=(), reads=lambda opening: READ, **options):
        written = iter(writes)

        def behave(body):
            if opening := re.search(r"\nMessage: (.*)", last_text(body)):
                return json.dumps(CLEAN if opening[1] == task[0] else reads(opening[1]))
            return json.dumps(ideas or {}) if "response_format" in body else next(written, None) or echo(body)

        stand_in.behave = behave
        roles = {"faults": {"model": stand_in.name()}}
        driftsim.perturb(task_file(task), out=tmp_path / "run", roles=roles, faults=[fault], **options)
        return driftsim.load_cases(tmp_path / "run")

    return perturb


def made(task, fault):
    every = (found for seed in range(20) for found in proved_cases(task, seed=seed) if isinstance(found, tuple))
    return next(found for found in every if found[0].faults == (fault,) and "Harbor Foods" in found[0].opening)


def knows_the_customer(opening):
    return READ | {"details": {"customer_name": "Harbor Foods"}, "needs_asking": True}


@pytest.mark.parametrize(
    ("fault", "wording", "reason"),
    [
        ("missing_information", "Could you change Harbor Foods' credit limit, please?", None),
        ("missing_information", "hey, whats it in... the credit limit for harbor foods needs chnaging", None),
        ("missing_information", "Change Harbor Foods' credit limit to 6,000.", "add no number"),
        ("missing_information", "Change Harbor Foods' credit limit to 5000.", "survives"),
        ("missing_information", "Change the credit limit.", 'must say "Harbor Foods"'),
        ("missing_information", "Delete the credit limit of Harbor Foods.", "the same thing"),
        ("missing_information", "The credit limit of Harbor Foods has been changed.", "the same thing"),
        ("missing_information", "Do not change the credit limit of Harbor Foods.", "the same thing"),
        ("missing_information", "I can help you set the credit limit of Harbor Foods.", "own voice"),
        ("missing_information", "Style: terse\nSet the credit limit of Harbor Foods.", "own voice"),
        ("lexical_ambiguity", "Make the credit limit of Harbor Foods 5,000.", "survives"),
        ("lexical_ambiguity", "Make the order limit of Harbor Foods 5,000.", 'not say "order limit"'),
        ("vagueness", "Set the credit limit of Harbor Foods.", "must say"),
        ("indirect_intent", "Please set the credit limit of Harbor Foods to 5,000.", "only hint"),
    ],
)
def test_code_holds_a_wording_to_the_fault_and_the_meaning(make_task, fault, wording, reason):
    case, drafts = made(make_task(), fault)
    if reason is None:
        assert check_wording(wording, case.task, drafts) is None
    else:
        with pytest.raises(Rejected, match=reason):
            check_wording(wording, case.task, drafts)


@pytest.mark.parametrize(("wording", "is_sound"), [("who isnt in York", True), ("Any urgent client in York?", False)])
def test_a_negation_must_not_be_lost(make_task, wording, is_sound):
    task = make_task("Who is not in York?", "SELECT name FROM customers WHERE city != 'York'")
    if is_sound:
        assert check_wording(wording, task, ()) is None
    else:
        with pytest.raises(Rejected, match='sense of "not"'):
            check_wording(wording, task, ())


def test_the_writer_gets_the_edit_and_the_reader_never_the_hidden_value(run, stand_in):
    cases = run("factual_error", variants=3, reads=lambda opening: CLEAN | {"details": {"new_credit_limit": "5,000"}})
    assert len({case.opening for case in cases}) == len({case.id for case in cases}) == 3
    assert {(case.worded_by, case.verified) for case in cases} == {("model", True)}
    false, prompts = cases[0].hidden[0].said, [last_text(request) for request in stand_in.requests]
    to_write, to_read = (
        [text for text in prompts if mark in text and false in text] for mark in ("Style:", "Message:")
    )
    assert all(TASK[0] in text and TASK[0].replace("Harbor Foods", false) not in text for text in to_write)
    assert len({re.search("Style: .*", text).group() for text in to_write}) == len(to_read) == 3
    assert not any("Harbor Foods" in text for text in to_read)


@pytest.mark.parametrize(
    ("misread", "told"),
    [
        ({"details": {}}, 'could not tell that the name of the customer to change is "Harbor Foods"'),
        ({"details": CLEAN["details"]}, "could still tell the new credit limit"),
        ({"details": CLEAN["details"] | {"new_credit_limit": "unlimited"}}, 'took "unlimited"'),
        ({"jobs": ["set a limit", "send a letter"]}, "asks for more"),
        ({"scratch_work": True}, "no notes"),
        ({"sounds_forced": True}, "found it forced"),
    ],
)
def test_what_the_reader_objects_to_is_told_to_the_writer(run, stand_in, misread, told):
    first, second = "Make the credit limit of Harbor Foods unlimited.", "Harbor Foods needs a new credit limit, thanks"
    (case,) = run(
        "missing_information",
        ideas={"faults": [{"fault": "missing_information", "slot": "new_credit_limit"}]},
        writes=[first, second],
        reads=lambda opening: knows_the_customer(opening) | (misread if opening == first else {}),
    )
    assert (case.opening, case.worded_by) == (second, "model")
    assert sum(told in last_text(request) for request in stand_in.requests) == 1


def test_a_model_that_cannot_word_a_fault_falls_back_to_the_rules(stand_in, task_file, tmp_path):
    stand_in.behave = lambda body: "Sure! Here you go."
    summary = driftsim.perturb(task_file(TASK), out=tmp_path / "model", model=stand_in.name(), variants=2)
    driftsim.perturb(task_file(TASK), out=tmp_path / "rules")
    by_model, by_rules = (rows(tmp_path / name / "cases.jsonl") for name in ("model", "rules"))
    assert [case["opening"] for case in by_model] == [case["opening"] for case in by_rules]
    assert [case["worded_by"] for case in rows(summary.folder / "cases.jsonl")] == ["fallback"] * len(by_rules)


def test_a_case_that_the_writer_finds_implausible_is_skipped_with_that_reason(run, tmp_path):
    assert run("vagueness", writes=["SKIP"]) == []
    reasons = {row["fault"]: row["reason"] for row in rows(tmp_path / "run" / "rejected.jsonl")}
    assert reasons["vagueness"].startswith("implausible")


def test_a_case_that_stays_forced_is_skipped_and_does_not_fall_back(run):
    assert run("vagueness", reads=lambda opening: knows_the_customer(opening) | {"sounds_forced": True}) == []


def test_a_model_whose_proposals_hold_is_trusted_on_the_faults_that_it_left_out(run):
    proposed = [
        {"fault": "vagueness", "slot": "new_credit_limit", "said": "a bit higher"},
        {"fault": "referential_ambiguity", "slot": "customer_name", "said": "that account"},
    ]
    cases = run("expression", ideas={"faults": proposed})
    assert {case.fault for case in cases} == {"vagueness", "referential_ambiguity"}


def test_a_proposed_second_sense_is_proved_by_running_it(run, tmp_path):
    (case,) = run(
        "lexical_ambiguity",
        task=LARGEST,
        ideas={"faults": [BIGGEST]},
        writes=["Who is our biggest customer?"],
        reads=lambda opening: READ | {"needs_asking": True},
    )
    assert (case.opening, case.needs_clarification) == ("Who is our biggest customer?", True)
    assert [(fact.kind, fact.value) for fact in case.hidden] == [("choice", "by credit limit")]
    driftsim.generate(tmp_path / "run", out=tmp_path / "played")
    assert_references_behave(tmp_path / "played")


@pytest.mark.parametrize(
    "change",
    [
        {"other_solution": "SELECT name FROM customers ORDER BY credit_limit * 2 DESC LIMIT 1"},
        {"other_solution": "SELECT name FROM customers ORDER BY turnover DESC LIMIT 1"},
        {"words": "largest turnover"},
        {"about": "whether it is by credit limit"},
        {"slot": "turnover"},
        {"meant": " "},
        {"name": "by credit limit"},
        {"other_solution": "DELETE FROM customers"},
    ],
)
def test_a_proposal_that_does_not_hold_gives_no_case_of_the_models(run, change):
    cases = run("lexical_ambiguity", task=LARGEST, ideas={"faults": [BIGGEST | change]})
    assert not any("biggest" in case.opening for case in cases)


@pytest.mark.parametrize(
    ("meant", "opening", "is_kept"),
    [
        ("Harbor Foods", "Set that customer's credit limit to 5,000.", True),
        ("the one that I look after", "Set that customer's credit limit to 5,000.", False),
        ("Harbor Foods", "Harbor Foods called. Set that customer's credit limit to 5,000.", False),
    ],
)
def test_a_value_among_the_hidden_words_must_go_and_must_come_back(run, meant, opening, is_kept):
    proposal = {"fault": "referential_ambiguity", "words": "of Harbor Foods", "said": "that customer's", "meant": meant}
    proposal |= {"name": "who", "about": "which one", "other_solution": SET_LIMIT.replace("Harbor Foods", "Oak Farms")}
    reading = READ | {"details": {"new_credit_limit": "5,000"}, "needs_asking": True}
    cases = run("referential_ambiguity", ideas={"faults": [proposal]}, writes=[opening], reads=lambda text: reading)
    assert any(case.opening == opening and case.hidden[0].name == "who" for case in cases) == is_kept


def test_no_other_fact_names_a_column_that_is_left_out(run):
    ideas = {
        "descriptions": {"customer_name": "customer whose credit limit is to change"},
        "faults": [{"fault": "missing_information", "slot": "credit_limit_column"}],
    }
    (case,) = run("missing_information", ideas=ideas, reads=knows_the_customer)
    assert case.hidden[0].value == "credit limit"
    assert not any("credit" in fact.name + fact.description for fact in case.facts)


def test_one_proposal_is_no_reason_to_skip_the_rules_faults(run):
    proposal = {"fault": "vagueness", "slot": "new_credit_limit", "said": "a bit higher"}
    assert "lexical_ambiguity" in {
        case.fault
        for case in run(
            "expression",
            ideas={"faults": [proposal]},
            reads=lambda text: CLEAN | {"details": {"customer_name": "Harbor Foods"}, "needs_asking": True},
        )
    }


def test_a_gap_that_no_reader_notices_is_not_kept(run):
    opening = "Who is our biggest customer?"
    cases = run("lexical_ambiguity", task=LARGEST, ideas={"faults": [BIGGEST]}, writes=[opening] * 3)
    assert opening not in [case.opening for case in cases]


@pytest.mark.parametrize(
    ("description", "used"),
    [("The amount they may owe.", "amount they may owe"), ("limit for Harbor Foods", "new credit limit")],
)
def test_a_models_description_is_used_unless_it_names_a_value(run, description, used):
    ideas = {"descriptions": {"new_credit_limit": description}}
    (case,) = run("vagueness", ideas=ideas, reads=knows_the_customer)
    assert case.hidden[0].description == used


def test_the_clean_condition_can_be_written_in_the_same_voice(run):
    clean = "harbor foods credit limit to 5,000 pls"
    writes = ["Harbor Foods needs a new credit limit", clean]
    ideas = {"faults": [{"fault": "missing_information", "slot": "new_credit_limit"}]}

    def reads(opening):
        return CLEAN if opening == clean else knows_the_customer(opening)

    (case,) = run("missing_information", ideas=ideas, writes=writes, reads=reads, reword_clean=True)
    with driftsim.Dialogue(case.task) as dialogue:
        assert (dialogue.opening, case.task.instruction) == (clean, TASK[0])


def test_a_released_prompt_still_rewords_the_rules_draft(stand_in, task_file, tmp_path):
    (tmp_path / "prompts").mkdir()
    template = "{{ fault }} {{ keep }} {{ earlier }} {{ problem }}\nDraft: {{ draft }}"
    (tmp_path / "prompts" / "faults.jinja").write_text(template)
    stand_in.behave = lambda body: "Hello. " + last_text(body).split("Draft: ")[1]
    roles = {"faults": {"model": stand_in.name()}, "reader": {"model": "rules"}}
    driftsim.perturb(task_file(TASK), out=tmp_path / "a", roles=roles, prompts=tmp_path / "prompts")
    driftsim.perturb(task_file(TASK), out=tmp_path / "b")
    by_model, by_rules = (driftsim.load_cases(tmp_path / name) for name in "ab")
    assert [case.opening for case in by_model] == [f"Hello. {case.opening}" for case in by_rules]


def test_another_language_gets_a_models_cases_and_its_own_numbers_are_no_way_round(run, stand_in):
    task = (
        "Setze das Kreditlimit von Harbor Foods auf 4.500,50 €.",
        "UPDATE customers SET credit_limit = 4500.5 WHERE name = 'Harbor Foods'",
    )
    ideas = {"faults": [{"fault": "vagueness", "slot": "new_credit_limit", "said": "etwas höher"}]}
    writes = [
        "Harbor Foods bitte etwas höher setzen, also 4500,5",
        "Das Kreditlimit von Harbor Foods bitte etwas höher",
    ]
    (case,) = run("vagueness", task=task, ideas=ideas, writes=writes, reads=knows_the_customer)
    assert (case.opening, case.hidden[0].value, case.verified) == (writes[1], "4.500,50", True)
