"""The `ask_user` tool: a question in fields, put into the words that a person would see."""

import json
from collections.abc import Mapping
from typing import Any

from driftsim.core.errors import InputError
from driftsim.core.messages import ASK_USER

# A call is always a question, even when it is worded as a statement.
_IMPLIED_QUESTIONS = {
    "ask_parameter": None,
    "disambiguate": "Which one do you mean?",
    "propose_solution": "Shall I proceed?",
    "confirm_risk": "Shall I proceed?",
    "report_blocker": "What would you like me to do?",
}

ASK_USER_TOOL = {
    "type": "function",
    "function": {
        "name": ASK_USER,
        "description": "Ask the user a question, and get their reply.",
        "parameters": {
            "type": "object",
            "properties": {
                "question": {"type": "string", "description": "The question."},
                "candidates": {
                    "type": "array",
                    "items": {"type": "string"},
                    "description": "Options to offer.",
                },
                "strategy": {"type": "string", "enum": list(_IMPLIED_QUESTIONS)},
            },
            "required": ["question"],
        },
    },
}
_AS_JSON = json.dumps(ASK_USER_TOOL)


def as_words(arguments: Mapping[str, Any]) -> str:
    question, candidates = arguments.get("question"), arguments.get("candidates") or []
    if not isinstance(question, str) or not question.strip() or not isinstance(candidates, list):
        raise InputError("ask_user needs 'question' as text, and any 'candidates' as a list")
    question = question.strip()
    if "?" not in question and "？" not in question:
        implied = _IMPLIED_QUESTIONS.get(str(arguments.get("strategy")).replace(" ", "_"))
        question = f"{question.rstrip('.:')}. {implied}" if implied else f"{question.rstrip('.:')}?"
    if len(candidates) == 1:
        return f"{question} Is it {candidates[0]}?"
    return "\n".join([question, *(f"- {candidate}" for candidate in candidates)])


def ask_user_tool() -> dict[str, Any]:
    """A copy, since callers may change it."""
    tool: dict[str, Any] = json.loads(_AS_JSON)
    return tool
