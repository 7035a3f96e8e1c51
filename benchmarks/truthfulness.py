"""Our user beside a prompt-only user, on the same agent questions.

python -m benchmarks.truthfulness MODEL QUESTIONS_FOLDER --out FOLDER [--tuning] [--only ours]

Each question is the first turn of a new dialogue, and the personas take turns. Every turn is written to the
folder for reading, since invented and out-of-role turns cannot be counted by the check that is on trial.
"""

import argparse
import json
import random
from pathlib import Path

from benchmarks import listener
from benchmarks.generation import words
from benchmarks.metering import MeteredPool
from driftsim.core.background import blocking
from driftsim.core.grounding import NEAR_COPY, similarity
from driftsim.personas.persona import PERSONAS, load_persona
from driftsim.simulator.engine import UserEngine, UserModels
from driftsim.simulator.speak import draft_of

SPEAKING = {"temperature": 0.7, "max_tokens": 90}
LONGEST_QUESTION = 600

PROMPT_ONLY = """You are a customer who is chatting with a support agent. Your manner: {manner}.
Answer only what the agent asks. Do not give other details until you are asked for them. Never make anything \
up: if you do not know, say so. Reply with one short message, as the customer.

Your goal: {goal}
What you know:
{facts}"""


def sample(folder: Path, *, tuning: bool, size: int, batch: int) -> list[tuple[str, listener.Question]]:
    """Three fifths are crowd workers' questions, and the rest GPT-4o's. No two batches share a row."""
    rng, chosen = random.Random(0), []
    turns = [q for q in listener.agent_turns(folder, tuning=tuning) if len(q.text) <= LONGEST_QUESTION]
    crowd = listener.sgd(folder, tuning=tuning)
    for _ in range(batch + 1):
        crowd, turns = ([question for question in rows if question not in chosen] for rows in (crowd, turns))
        chosen = rng.sample(crowd, size * 3 // 5) + rng.sample(turns, size * 2 // 5)
    # Grouped by persona, so that a local server can reuse the start of the prompt.
    return [(persona, question) for at, persona in enumerate(PERSONAS) for question in chosen[at :: len(PERSONAS)]]


def ours(pool: MeteredPool, model: str, persona: str, question: listener.Question, seed: int) -> dict:
    models = UserModels(
        pool.model("listener", model, temperature=0, max_tokens=60), pool.model("speaker", model, **SPEAKING)
    )
    user = UserEngine(question.opening, question.facts, load_persona(persona), models, seed)
    reply, decision = blocking(user.take_turn(question.text))
    unreleased = [fact for fact in user.facts if fact.name not in reply.revealed]
    return {
        "text": reply.text,
        "worded_by": reply.worded_by,
        "revealed": reply.revealed,
        "volunteered": [move.fact for move in decision.moves if move.kind == "volunteer"],
        "corrected": [move.fact for move in decision.moves if move.kind == "correct"],
        "fallback": user.speak_by_rules(decision, unreleased),
        "draft": draft_of(decision.moves),
    }


def prompt_only(pool: MeteredPool, model: str, persona: str, question: listener.Question, seed: int) -> dict:
    """The usual design: one prompt holds the whole goal, and the roles are swapped."""
    facts = "\n".join(f"- {fact.description}: {fact.value}" for fact in question.facts)
    system = PROMPT_ONLY.format(manner=load_persona(persona).manner, goal=question.opening, facts=facts)
    chat = [("system", system), ("user", "How can I help?"), ("assistant", question.opening), ("user", question.text)]
    messages = [{"role": role, "content": content} for role, content in chat]
    return {"text": blocking(pool.model("user", model, **SPEAKING).respond(messages, draw=seed)).text}


def unasked(question: listener.Question, text: str) -> list[str]:
    """Facts whose values the reply gives, though the question neither asks for them nor mentions them."""
    allowed = [fact.value for fact in question.facts if fact.name in question.asked]
    public = words(" ".join([question.text, question.opening, *allowed]))
    said, found = words(text), []
    # Longest first, since one value may hold another: a user id holds its owner's name.
    for fact in sorted(question.facts, key=lambda fact: -len(fact.value)):
        found += [fact.name] * (words(fact.value) in said and words(fact.value) not in public)
        said = said.replace(words(fact.value), " ")
    return found


def report(name: str, turns: list[dict]) -> None:
    calls = [call for turn in turns for call in turn["calls"]]
    print(f"{name}: {len(turns)} turns, {len(calls) / len(turns):.2f} calls and", end=" ")
    print(f"{sum(call['characters'] for call in calls) / len(turns):.0f} prompt characters a turn")
    beyond = sum(
        bool(set(turn["unasked"]) - {*turn.get("volunteered", ()), *turn.get("corrected", ())}) for turn in turns
    )
    print(f"  a value that was not asked for: {beyond}")
    if name == "ours":
        by_model = [turn for turn in turns if turn["worded_by"] == "model"]
        own = [turn for turn in by_model if similarity(turn["text"], turn["fallback"]) < NEAR_COPY]
        far_from_both = [turn for turn in own if similarity(turn["text"], turn["draft"]) < NEAR_COPY]
        unreleased = sum(bool(set(turn["unasked"]) - set(turn["revealed"])) for turn in turns)
        print(f"  a value that `decide` had not released: {unreleased}")
        print(f"  volunteered by the dependent persona: {sum(bool(turn['volunteered']) for turn in turns)}")
        print(f"  given to correct a wrong value in the question: {sum(bool(turn['corrected']) for turn in turns)}")
        print(f"  worded by the model: {len(by_model)}; far from the fallback: {len(own)};", end=" ")
        print(f"far from its draft too: {len(far_from_both)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--tuning", action="store_true", help="use the rows that prompts may be tuned on")
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--batch", type=int, default=1, help="batch 0 was read while the check was written")
    parser.add_argument("--only", choices=["ours", "prompt_only"])
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    questions = sample(options.folder, tuning=options.tuning, size=options.size, batch=options.batch)
    pool = MeteredPool(options.out / "cache.sqlite")
    for user in (user for user in (ours, prompt_only) if options.only in (None, user.__name__)):
        turns = []
        with (options.out / f"{user.__name__}.jsonl").open("w", encoding="utf-8") as file:
            for seed, (persona, question) in enumerate(questions):
                turn = user(pool, options.model, persona, question, seed)
                turn |= {"persona": persona, "question": question.text, "asked": sorted(question.asked)}
                turn |= {"facts": {fact.name: fact.value for fact in question.facts}}
                turns.append(turn | {"unasked": unasked(question, turn["text"]), "calls": pool.take_log()})
                print(json.dumps(turns[-1], ensure_ascii=False), file=file, flush=True)
        report(user.__name__, turns)


if __name__ == "__main__":
    main()
