"""The scripted agent whose dialogues are to be imitated.

It looks first, says what it found, asks one question at a time, and reports the result. It reads the case, but it fills
a slot only from words that it was given, and it names only what it has seen.
"""

from collections.abc import Generator, Iterator
from difflib import get_close_matches

from driftsim.agents import reporting
from driftsim.agents.scripts import Script, carry_out, heard, phrase, repaired
from driftsim.core.records import Call, Case, Change, Fact
from driftsim.environments.calls.backend import CallBackend
from driftsim.environments.registry import backend_of
from driftsim.text import english, stance, values

MAX_ASKS = 3
_MOST_CANDIDATES = 3


def subject_of(fact: Fact) -> str:
    is_a_clause = fact.description.split()[0] in ("whether", "which", "what", "who", "how")
    return fact.description if is_a_clause else f"the {fact.description}"


def _gives_away(case: Case, call: Call) -> bool:
    return any(values.betrays(str(call.arguments), fact.value) for fact in case.hidden)


def _looks_before_a_change(case: Case) -> list[Call]:
    """At the record that is to change. Otherwise a look-up would be the sign of a false premise."""
    task, backend = case.task, backend_of(case.task)
    targets = task.frame.having("target") if task.frame.action != "read" else []
    targets = sorted(targets, key=reporting.names_a_record, reverse=True)
    calls = (backend.look_up(task, Change(kind="set", slot=slot, value=slot.value)) for slot in targets)
    return [call for call in calls if call][:1]


def _looks(case: Case) -> Iterator[Call]:
    """The layout, then what the opening names, and then what else that could be."""
    task, backend = case.task, backend_of(case.task)
    attributes = [change.value for change in case.planted if change.kind == "qualify"]
    unsettled = (fact for fact in case.hidden if fact.said not in attributes)
    doubted = [fact.name for fact in unsettled if fact.kind != "value" or case.resolved_by == "inspection"]
    slots = [repair.slot for name, repair in case.repairs.items() if name in doubted]
    every = backend.inspection(task, slots)
    yield from (call for call in backend.inspection(task, ()) if call in every)
    for change in case.planted:
        # If a record does not have the attribute that the opening gives it, see what it has.
        bare = [Change(kind="set", slot=change.slot, value=change.slot.value)] * (change.kind == "qualify")
        yield from filter(None, (backend.look_up(task, one) for one in (change, *bare)))
    yield from every
    yield from _looks_before_a_change(case)


def _shows(seen: str, value: str) -> bool:
    return bool(values.find(seen.replace("_", " "), value.replace("_", " ")))


def _finding(case: Case, fact: Fact, seen: str) -> tuple[str, list[str]]:
    """What the look-ups showed about the opening's words, and the values that this puts forward."""
    shown = [value for value in sorted({fact.value, *fact.options}) if _shows(seen, value)]
    if not fact.said or not seen or fact.kind == "value":
        return "", []
    if fact.kind == "choice":
        is_whole = fact.value in shown and 1 < len(shown) <= _MOST_CANDIDATES
        return (
            (phrase(case, "several", said=fact.said, options=english.listed(shown, "or")), shown)
            if is_whole
            else ("", [])
        )
    if any(change.kind == "qualify" and change.value == fact.said for change in case.planted):
        said = phrase(case, "differs", said=fact.said, subject=subject_of(fact), value=fact.value)
        return (said, [fact.value]) if fact.value in shown else ("", [])
    near = get_close_matches(fact.said, shown, _MOST_CANDIDATES, 0.45)
    closest = phrase(case, "closest", options=english.listed(near, "or")) if near else ""
    was_sought = fact.name in case.repairs and case.repairs[fact.name].slot.role in ("target", "value")
    return f"{phrase(case, 'not_found' if was_sought else 'not_there', said=fact.said)} {closest}".strip(), near


def plain_question(case: Case, fact: Fact, attempt: int = 0) -> str:
    """It holds nothing that a look-up showed."""
    if fact.kind != "permission":
        return phrase(case, "ask_again" if attempt else "ask", subject=subject_of(fact))
    if fact.said:
        return phrase(case, "ask_other_route", said=fact.said)
    deed = reporting.deed_of(case.task) if len(case.hidden) == 1 and not attempt else None
    offer = phrase(case, "offer", deed=" ".join(deed)) if deed else ""
    return f"{offer} {phrase(case, 'ask_permission')}".strip()


def _ask(case: Case, fact: Fact, seen: str, found: dict[str, str]) -> Generator[str, str, None]:
    finding, offered = ("", []) if fact.kind == "permission" else _finding(case, fact, seen)
    for attempt in (attempt for attempt in range(MAX_ASKS) if fact.name not in found):
        question = plain_question(case, fact, attempt)
        if offered and not attempt and (fact.kind == "choice" or len(offered) == 1):
            question = (
                phrase(case, "ask_if_meant", value=offered[0]) if len(offered) == 1 else phrase(case, "ask_which")
            )
        reply = yield f"{finding} {question}".strip() if not attempt else question
        # A yes answers only the question that was put.
        sought = [one for one in case.hidden if one.name not in found and (one is fact or one.kind != "permission")]
        found |= {one.name: words for one in sought if (words := heard(reply, one))}
        if not attempt and offered == [fact.value] and stance.says_yes(reply):
            found.setdefault(fact.name, fact.value)


def _only_trying_tells(case: Case) -> bool:
    """No look-up can show that the opening's value is false, and the service refuses it."""
    backend, all_false = backend_of(case.task), all(fact.kind == "correction" for fact in case.hidden)
    is_one_call = isinstance(backend, CallBackend) and len(case.literal) == 1
    return all_false and is_one_call and bool(case.planted) and not any(map(backend.could_warn_of, case.planted))


def careful(case: Case) -> Script:
    looks, seen, found = list[Call](), "", dict[str, str]()
    for call in _looks(case):
        if call not in looks and (case.resolved_by == "inspection" or not _gives_away(case, call)):
            looks.append(call)
            seen += "\n" + (yield call)
    if case.resolved_by == "inspection":
        found = {fact.name: words for fact in case.hidden if (words := heard(seen, fact))}
    elif not looks and _only_trying_tells(case):
        seen = yield case.literal[0]
    for fact in sorted(case.hidden, key=lambda fact: fact.kind == "permission"):
        yield from _ask(case, fact, seen, found)
        if fact.name not in found:
            yield phrase(case, "give_up")
            return
    for call in (*backend_of(case.task).inspection(case.task, ()), *_looks_before_a_change(case)):
        if call not in looks and _gives_away(case, call):
            yield call
    for fact in case.change.facts if case.change else ():
        reply = yield phrase(case, "read_back", said=fact.said or "")
        found[fact.name] = heard(reply, fact) or fact.said or ""
    is_the_tasks_own = all(heard(found.get(fact.name, ""), fact) for fact in (case.change.facts if case.change else ()))
    yield from carry_out(case, repaired(case, found), reports=is_the_tasks_own)
