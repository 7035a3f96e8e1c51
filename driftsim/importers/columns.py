"""Finding a task's fields under the names that people give them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from driftsim.core.errors import InputError
from driftsim.text.english import field_name

USUAL_NAMES = {
    "instruction": "instruction request prompt message question query utterance task user_request user_message "
    "user_input input nl text",
    "solution": "solution sql reference_sql gold_sql expected_sql sql_query gold_query reference_query gold "
    "reference_solution",
    "command": "command reference_command expected_command script",
    "calls": "calls expected_calls tool_calls expected_tool_calls expected_call function_call function_calls",
    "tools": "tools functions tool_schemas",
    "answer": "answer expected_answer expected_result",
    "database": "database db db_id db_path",
    "evidence": "evidence external_knowledge hint",
}
"""For each field, its names, best first."""

_SQL = re.compile(r"(?is)\s*(?:select\b.+\bfrom\b|with \w+ as|insert into|update \S+ set|delete from)")


def instruction_names(chosen: Mapping[str, str]) -> list[str]:
    return [chosen["instruction"]] if "instruction" in chosen else USUAL_NAMES["instruction"].split()


def _check_the_instruction(rows: Sequence[dict[str, Any]], headings: dict[str, str], fields: dict[str, str]) -> None:
    """A column named `request` may hold only a category, beside a `message` that holds the words."""

    def has_sentences(heading: str) -> bool:
        return any(isinstance(cell := row.get(heading), str) and len(cell.split()) > 2 for row in rows)

    taken = [heading for heading, name in headings.items() if fields.get(name) == "instruction"]
    rivals = (h for h, name in headings.items() if name in USUAL_NAMES["instruction"].split() and name not in fields)
    if taken and not any(map(has_sentences, taken)) and (rival := next(filter(has_sentences, rivals), None)):
        raise InputError(f"'{taken[0]}' and '{rival}' could each be the request. Choose with --column instruction=NAME")


def renaming(rows: Sequence[dict[str, Any]], chosen: Mapping[str, str]) -> dict[str, str]:
    """From each heading in the file to the name by which importers know it."""
    if unknown := [field for field in chosen if field not in USUAL_NAMES]:
        raise InputError(f"'{unknown[0]}' is no field that a column can hold. They are {', '.join(USUAL_NAMES)}")
    headings = {heading: field_name(heading) for heading in dict.fromkeys(name for row in rows for name in row)}
    for row in rows if len(free := set(headings.values())) < len(headings) else ():
        seen: dict[str, str] = {}
        if twin := next((name for name in row if seen.setdefault(headings[name] or name, name) != name), None):
            raise InputError(f"'{seen[headings[twin]]}' and '{twin}' are one name. Rename or remove one of them")
    if missing := [column for column in chosen.values() if field_name(column) not in free]:
        raise InputError(f"no column is named '{missing[0]}'. The columns are {', '.join(map(str, headings))}")
    fields = {field_name(column): field for field, column in chosen.items()}
    # Text-to-SQL sets have a `question`, and call its SQL `query`.
    queries = [str(row[heading]) for row in rows[:20] for heading in row if headings[heading] == "query"]
    parsed = {headings[name] for row in rows[:20] for name in row if isinstance(row[name], dict)}  # Spider's `sql`.
    has_a_solution = "solution" in chosen or (free - parsed).intersection(USUAL_NAMES["solution"].split())
    if not has_a_solution and any(map(_SQL.match, queries)):
        fields.setdefault("query", "solution")
    for field, names in USUAL_NAMES.items():
        found = next((name for name in names.split() if name in free and name not in fields), None)
        if found and field not in fields.values():
            fields[found] = field
    if "instruction" not in chosen:
        _check_the_instruction(rows[:20], headings, fields)
    displaced = {name: f"other_{name}" for name in fields.values()}
    return {heading: fields.get(name) or displaced.get(name, name) for heading, name in headings.items()}
