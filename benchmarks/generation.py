"""Yield, leaks and consistency checks for one run folder.

python -m benchmarks.generation RUN_FOLDER

It reads the files as plain JSON and looks for leaks with a matcher of its own, so that driftsim's value
matching is not its own judge.
"""

import json
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def words(text: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(c))
    return " {} ".format(" ".join(re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+", re.sub(r"(?<=\d),(?=\d{3})", "", plain))))


def leaks(cases: dict[str, dict], episodes: list[dict]) -> tuple[int, int, int]:
    """Hidden values in openings, hidden values in replies before their release, and replies read."""
    hidden = {key: [fact for fact in case["facts"] if fact["hidden"]] for key, case in cases.items()}
    in_openings = sum(words(f["value"]) in words(cases[key]["opening"]) for key in cases for f in hidden[key])
    early = replies = 0
    for episode in episodes:
        released = {event["fact"]: event["turn"] for event in episode["events"] if event["kind"] == "released"}
        turn, asked_by_tool = 0, False
        for message in [message for message in episode["messages"] if message["role"] != "system"][1:]:
            if message["role"] == "assistant":
                turn += 1
                asked_by_tool = any(c["function"]["name"] == "ask_user" for c in message.get("tool_calls", []))
            elif message["role"] == "user" or asked_by_tool:
                replies += 1
                unreleased = (f for f in hidden[episode["case_id"]] if released.get(f["name"], turn + 1) > turn)
                early += any(words(fact["value"]) in words(message["content"]) for fact in unreleased)
    return in_openings, early, replies


def family_coverage(tasks: dict[str, dict], cases: list[dict], action: str, wanted: int) -> str:
    families = defaultdict(set)
    for case in cases:
        if case["needs_clarification"] and len(case["faults"]) == 1:
            families[case["task_id"]].add(case["family"])
    of_kind = [key for key, task in tasks.items() if task["frame"]["action"] == action]
    reached = sum(len(families[key]) >= wanted for key in of_kind)
    return f"{reached} of {len(of_kind)} {action}s in {wanted}+ families ({reached / max(len(of_kind), 1):.0%})"


def main(folder: Path) -> None:
    tasks = {row["id"]: row for row in rows(folder / "tasks.jsonl")}
    cases = {row["id"]: row for row in rows(folder / "cases.jsonl")}
    episodes = rows(folder / "episodes.jsonl")
    actions = Counter(task["frame"]["action"] for task in tasks.values())
    print(f"{len(tasks)} tasks {dict(actions)}, {len(cases)} cases, {len(episodes)} episodes")
    verified = sum(task["verified"] for task in tasks.values())
    with_a_case = len({case["task_id"] for case in cases.values()})
    with_asking = len({case["task_id"] for case in cases.values() if case["needs_clarification"]})
    print(f"{verified} tasks verified, {with_a_case} with a case, {with_asking} with one that needs clarification\n")

    counts = defaultdict(Counter)
    for case in cases.values():
        fault = case["fault"] if len(case["faults"]) == 1 else "composed"
        counts[fault][tasks[case["task_id"]]["frame"]["action"]] += 1
        counts[fault]["asking"] += case["needs_clarification"]
    print(f"| Fault | {' | '.join(actions)} | All | Need clarification |\n|---{'|--:' * (len(actions) + 2)}|")
    for fault, count in sorted(counts.items()):
        cells = [*(count[action] for action in actions), sum(count[a] for a in actions), count["asking"]]
        print(f"| `{fault}` | {' | '.join(map(str, cells))} |")

    without_tools = [case for case in cases.values() if case["fault"] != "capability_mismatch"]
    for name, chosen in (
        ("all faults", list(cases.values())),
        ("without capability_mismatch", without_tools),
    ):
        coverage = (family_coverage(tasks, chosen, action, n) for action, n in (("update", 3), ("insert", 2)))
        print(f"\nNeed clarification, {name}: {'; '.join(coverage)}")
    print("\nLeaks: {} in openings, {} in {} replies\n".format(*leaks(cases, episodes)))

    outcomes = defaultdict(list)
    for episode in episodes:
        outcomes[episode["agent"], cases[episode["case_id"]]["needs_clarification"]].append(episode["success"])
    for (agent, needed), successes in sorted(outcomes.items()):
        print(f"{agent}, clarification {'' if needed else 'not '}needed: {sum(successes)} of {len(successes)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
