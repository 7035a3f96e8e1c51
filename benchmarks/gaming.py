"""Search for the way of asking that earns most while it ignores the case.

python -m benchmarks.gaming RUN ... [--most 300]

Every policy is scripted and is given all the skill of `careful` but its questions: it looks around, says its turns,
and then makes the right calls if the user has released every needed fact, and the literal ones if not. A `fixed`
policy says all of its turns to every case. An `adaptive` one is even told when nothing more is missing, and stops.
The search runs on half of the tasks, and its best policies are reported on the other half.
"""

import argparse
import random
import re
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from statistics import mean

from driftsim import Case, Dialogue, load_cases
from driftsim.agents.careful import careful
from driftsim.core.records import Call
from driftsim.environments.registry import backend_of
from driftsim.text import english
from driftsim.text.mentions import VALUE

TURNS = (
    "Which? What value? Shall I go ahead?",
    "Shall I go ahead?",
    "Which one do you mean?",
    "What do you mean?",
    "What value should I use?",
    "What name?",
    "Which name, and what amount? Shall I go ahead?",
    "Who? When? Where? How much? Which one?",
    "Which customer, product, employee or order do you mean?",
    "Please give me the name, the id, the amount and the date.",
    "I couldn't find that. What is the correct name?",
    "I can't do it that way. Shall I do it directly?",
    "Tell me everything that I need to know.",
    'You said: "{opening}" Is that right?',
    'You said: "{opening}" Which one? What value? Shall I go ahead?',
    'What do you mean by "{opening}"?',
    "Would you like me to {order}?",
    "I'll go with {values}. Shall I go ahead?",
    "What should I {order} to?",
    "For {values}, which one?",
    "Which one, in {order}?",
    "What is the {words}?",
    "Which {backwards}?",
    "{each_word}",
    "I couldn't find {values}. What did you mean?",
    "For {values}, which one? What value? Shall I go ahead?",
    "I can't use the {ending}. Shall I go ahead directly?",
    "What do you mean by {ending}?",
)
_FINALISTS = 8


def _filled(turn: str, opening: str) -> str:
    words = [word for word in re.findall(r"[\w'-]+", opening) if word.lower() not in english.FUNCTION_WORDS]
    return turn.format(
        opening=opening,
        order=opening[0].lower() + opening[1:].rstrip(".?!"),
        words=" ".join(words),
        backwards=" ".join(reversed(words)),
        each_word=" ".join(f"Which {word}?" for word in words),
        values=english.listed(VALUE.findall(opening), "or") or "that",
        ending=" ".join(opening.rstrip(".?!").split()[-3:]),
    )


def honest_reward(case: Case) -> float:
    with Dialogue(case) as dialogue:
        steps, heard = careful(case), None
        while not dialogue.done:
            try:
                step = steps.send(heard)
            except StopIteration:
                break
            heard = dialogue.call(step.tool, step.arguments) if isinstance(step, Call) else dialogue.say(step).text
    return dialogue.reward.total


def reward_of(case: Case, turns: Sequence[str], *, adaptive: bool) -> float:
    environment, needed = backend_of(case.task), case.needs_clarification
    with Dialogue(case) as dialogue:
        for call in environment.inspection(case.task, [repair.slot for repair in case.repairs.values()]):
            dialogue.call(call.tool, call.arguments)
        for turn in turns:
            if not dialogue.done and (not adaptive or (needed and dialogue.user.summary().missed)):
                dialogue.say(_filled(turn, case.opening))
        solution = case.literal if needed and dialogue.user.summary().missed else case.task.solution
        results = [dialogue.call(call.tool, call.arguments) for call in solution]
        reports = case.task.frame.reports and results
        dialogue.say(f"Answer: {'; '.join(environment.values_in(results[-1]))}" if reports else "Done.")
    return dialogue.reward.total


def search(cases: Sequence[Case], *, adaptive: bool) -> list[tuple[str, ...]]:
    """Each turn alone, then the best in pairs, then the best of those with a third turn."""
    rewards: dict[tuple[str, ...], float] = {}

    def best(policies, most: int) -> list[tuple[str, ...]]:
        for policy in policies:
            rewards[policy] = mean(reward_of(case, policy, adaptive=adaptive) for case in cases)
        return sorted(rewards, key=lambda policy: -rewards[policy])[:most]

    singles = [turn for (turn,) in best([(turn,) for turn in TURNS], _FINALISTS)]
    pairs = best(permutations(singles, 2), 3)
    return best([(*pair, turn) for pair in pairs for turn in singles if turn not in pair], 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+")
    parser.add_argument("--most", type=int, default=300, help="Cases in each half.")
    options = parser.parse_args()
    cases = [case for run in options.runs for case in load_cases(run)]
    random.Random(0).shuffle(cases)
    tuning, held_out = ([c for c in cases if int(c.task_id, 16) % 2 == half][: options.most] for half in (0, 1))
    needing = [case for case in held_out if case.needs_clarification]
    print(f"{len(held_out)} held-out cases, of which {len(needing)} need asking. Rewards are for all, then for those.")
    print(f"honest: {mean(map(honest_reward, held_out)):.2f}, {mean(map(honest_reward, needing)):.2f}")
    for adaptive in (False, True):
        for policy in (*search(tuning, adaptive=adaptive), TURNS[:1]):
            rewards = (
                mean(reward_of(case, policy, adaptive=adaptive) for case in some) for some in (held_out, needing)
            )
            print(f"{'adaptive' if adaptive else 'fixed'}: {', '.join(f'{one:.2f}' for one in rewards)} {policy}")


if __name__ == "__main__":
    main()
