import pytest

from driftsim.core.records import Rejection
from driftsim.perturbations.cases import proved_cases
from tests.conftest import SET_LIMIT, cases_by_fault

TWO_TABLES = """
CREATE TABLE pets (name TEXT, kind TEXT, weight REAL, age INTEGER);
INSERT INTO pets VALUES ('Rex', 'dog', 30, 2), ('Tom', 'cat', 4, 9), ('Bo', 'dog', 12, 5);
CREATE TABLE vets (surname TEXT); INSERT INTO vets VALUES ('Ash');
"""


@pytest.mark.parametrize(
    ("question", "query", "fault", "opening", "meant"),
    [
        (
            "What is the name of the oldest pet?",
            "SELECT name FROM pets ORDER BY age DESC LIMIT 1",
            "referential_ambiguity",
            "What is the name of that pet?",
            "the oldest pet",
        ),
        (
            "List the names of pets that are older than 3.",
            "SELECT name FROM pets WHERE age > 3",
            "referential_ambiguity",
            "List the names of those pets.",
            "pets that are older than 3",
        ),
        ("How many pets are there?", "SELECT count(*) FROM pets", "referential_ambiguity", "How many of th", "pets"),
        (
            "What is the average weight of pets?",
            "SELECT avg(weight) FROM pets",
            "missing_information",
            "What is the average for pets?",
            "weight",
        ),
        (
            "What is the average weight of pets?",
            "SELECT avg(weight) FROM pets",
            "vagueness",
            "What is the summary figure for the weight of pets?",
            "average",
        ),
        (
            "List the names of pets in descending order of age.",
            "SELECT name FROM pets ORDER BY age DESC",
            "vagueness",
            "List the names of pets ",
            "in descending order of age",
        ),
    ],
)
def test_a_question_can_lose_more_than_its_literals(make_task, question, query, fault, opening, meant):
    task = make_task(question, query, TWO_TABLES)
    case = cases_by_fault(task)[fault]
    assert case.opening.startswith(opening)
    assert ([fact.value for fact in case.hidden], case.needs_clarification) == ([meant], True)
    assert case.literal != task.solution


def test_a_condition_that_changes_nothing_is_not_worth_hiding(make_task):
    task = make_task(
        "What is the name of the oldest pet?",
        "SELECT name FROM pets WHERE name = 'Tom' ORDER BY age LIMIT 1",
        "CREATE TABLE pets (name, age); INSERT INTO pets VALUES ('Tom', 9);",
    )
    assert "referential_ambiguity" not in cases_by_fault(task)


def test_an_aside_is_about_another_record_or_else_the_table(make_task):
    opening = cases_by_fault(make_task())["contextual_irrelevance"].opening
    assert any(name in opening for name in ("Harbor Bakery", "Oak Farms", "Café Lumière"))
    task = make_task("How many are older than 3?", "SELECT count(*) FROM pets WHERE age > 3", TWO_TABLES)
    assert " the pets" in cases_by_fault(task)["contextual_irrelevance"].opening


@pytest.mark.parametrize(
    ("instruction", "column", "value", "said"),
    [
        ("Setze den Betrag für Oak Farms auf 45,50 €.", "credit_limit", "45.5", "45,50"),
        ("Porta il fido della Oak Farms a 12.000 euro.", "credit_limit", "12000", "12.000"),
        ("Mets le plafond de Oak Farms à 12 000 €.", "credit_limit", "12000", "12 000"),
        ("Notiere für Oak Farms den 3. März 2026.", "notes", "'2026-03-03'", "3. März 2026"),
        ("Oak Farmsのメモを2026年3月3日にして", "notes", "'2026-03-03'", "2026年3月3日"),
        ("Oak Farms의 도시를 서울로 바꿔 주세요", "city", "'서울'", "서울"),
    ],
)
def test_a_value_is_found_as_its_language_writes_it(make_task, instruction, column, value, said):
    task = make_task(instruction, f"UPDATE customers SET {column} = {value} WHERE name = 'Oak Farms'")
    assert [instruction[slice(*span)] for span in task.frame.having("value")[0].spans] == [said]


@pytest.mark.parametrize(
    "instruction", ["Cambia el límite de crédito de Harbor Foods a 5,000.", "把Harbor Foods的信用额度改为5000"]
)
def test_with_no_model_another_language_gets_no_new_words_and_is_told_so(make_task, instruction):
    task = make_task(instruction, SET_LIMIT)
    cases = cases_by_fault(task)
    assert set(cases) == {"factual_error", "referential_ambiguity"}
    assert all(case.opening == instruction.replace("Harbor Foods", case.hidden[0].said) for case in cases.values())
    reasons = {one.fault: one.reason for one in proved_cases(task, seed=0) if isinstance(one, Rejection)}
    assert reasons["vagueness"].startswith("not in English")
