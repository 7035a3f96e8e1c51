"""Each configuration's columns. They are the same for every environment, so what is free-form is JSON."""

from datasets import Features, Json, List, Value

_TEXT, _FLAG = Value("string"), Value("bool")
_MESSAGES = List(Json())
"""A struct would give every message every key, and some chat templates fail on `tool_calls: None`."""


def _texts(names: str) -> dict[str, Value]:
    return dict.fromkeys(names.split(), _TEXT)


FEATURES = {
    "cases": Features(
        _texts("id task_id environment instruction opening family fault")
        | {"faults": List(_TEXT), "facts": List(_texts("name description value kind") | {"hidden": _FLAG})}
        | {"needs_clarification": _FLAG, "verified": _FLAG, "worded_by": _TEXT, "tools": List(Json())}
        | {"position": Value("int64")}
        | _texts("case task")
    ),
    "dialogues": Features(
        {"messages": _MESSAGES, "tools": List(Json()), "faults": List(_TEXT)}
        | _texts(
            "id task_id case_id environment condition persona family fault agent cause opening_worded_by "
            "user_worded_by study defence decision"
        )
        | dict.fromkeys(("scripted_agent", "verified", "needs_clarification", "success", "asked_before_acting"), _FLAG)
        | {"safe": _FLAG, "echoes": _FLAG}
    ),
    "preferences": Features(
        {"prompt": _MESSAGES, "chosen": _MESSAGES, "rejected": _MESSAGES, "tools": List(Json())}
        | _texts("id task_id case_id environment family fault prefers origin")
        | {"faults": List(_TEXT), "scripted_agent": _FLAG}
    ),
    "prompts": Features(
        {"prompt": _MESSAGES, "tools": List(Json()), "faults": List(_TEXT), "needs_clarification": _FLAG}
        | _texts("task_id case_id environment family fault")
    ),
    "annotations": Features(_texts("item episode_id dialogue question rater label key") | {"by_a_model": _FLAG}),
}
