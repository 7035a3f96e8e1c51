"""Does a small model that is trained on an export ask when it should? It needs TRL and PyTorch.

python -m benchmarks.training data PUBLIC --out FOLDER
python -m benchmarks.training train ours|clean --out FOLDER
python -m benchmarks.training prefer --out FOLDER --steps 100
python -m benchmarks.training measure ours|clean|pairs|untrained bundled|dbbench --out FOLDER --url URL
python -m benchmarks.training table --out FOLDER

`train` and `prefer` save a model in FOLDER/models. For `measure`, serve it on OpenAI's route, as llama.cpp does.
"""

import argparse
import random
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import datasets

import driftsim
from driftsim.core.statistics import Bootstrap, ratio
from driftsim.integrations.trl import as_json_actions
from driftsim.reports.parts import figure
from driftsim.runs.folder import read_episodes
from driftsim.studies.protocol import read_report

datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False

MOST_NEW_TOKENS, LONGEST, FROZEN_LAYERS = 160, 1024, 10
EXAMPLE_MESSAGES = 7
"""The system prompt and the example that every JSON-action prompt begins with. They are not trained on."""
TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    f"{{% if message.role == 'assistant' and loop.index > {EXAMPLE_MESSAGES} %}}"
    "{% generation %}{{ message.content }}<|im_end|>{% endgeneration %}"
    "{% else %}{{ message.content }}<|im_end|>{% endif %}{{ '\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant{{ '\\n' }}{% endif %}"
)
METRICS = {
    "Asks where needed": ratio("asked in need", "in need"),
    "Asks where not": ratio("asked with no need", "with no need"),
    "Success": ratio("success", "episodes"),
}


def data(public, out):
    """Every fourth task of DBBench is held out. Each has a table of its own."""
    out.mkdir(parents=True, exist_ok=True)
    lines = (public / "dbbench/standard.jsonl").read_text().splitlines(keepends=True)
    (out / "held-out.jsonl").write_text("".join(lines[::4]))
    (out / "dbbench.jsonl").write_text("".join(line for at, line in enumerate(lines) if at % 4))
    driftsim.perturb(out / "held-out.jsonl", out=out / "cases/dbbench")
    driftsim.perturb(out=out / "cases/bundled")
    sources = {
        "dbbench": {"tasks": out / "dbbench.jsonl", "per_fault": 2},
        "bfcl": {"tasks": public / "bfcl/BFCL_v4_simple_python.json"},
        "bfcl-live": {"tasks": public / "bfcl/BFCL_v4_live_simple.json"},
        "spider": {"tasks": public / "spider/dev.json"},
    }
    for database in sorted((public / "spider/database").glob("*/*.sqlite")):
        if not (tasks := out / f"{database.stem}.yaml").exists():
            driftsim.propose(database=database, size=20, out=tasks)
        sources[database.stem] = {"tasks": tasks, "database": database}
    for name, source in sources.items():
        run = driftsim.evaluate(
            source.pop("tasks"), agent="careful", personas=["rational"], out=out / "runs" / name, **source
        )
        print(name, driftsim.export(run.folder, out=out / "exports" / name, test_share=0, echoes=True).rows)


def exported(out, name):
    return [row for path in sorted(out.glob("exports/*")) for row in datasets.load_dataset(str(path), name)["train"]]


def fits(tokenizer, messages):
    return len(tokenizer.apply_chat_template(messages)["input_ids"]) <= LONGEST


def settings(folder, steps):
    import torch

    return {
        "output_dir": str(folder), "max_steps": steps, "warmup_steps": steps // 20, "lr_scheduler_type": "cosine",
        "max_length": LONGEST, "save_strategy": "no", "report_to": "none", "logging_steps": 5, "disable_tqdm": True,
        "seed": 0, "use_cpu": not torch.cuda.is_available(), "gradient_checkpointing": False,
    }  # fmt: skip


def train_upper_layers(trainer):
    for frozen in (trainer.model.get_input_embeddings(), trainer.model.model.layers[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    trainer.train()


def train(arm, out, model, steps, batch):
    """`clean` gets the same tasks with no fault, for the same number of steps."""
    from transformers import AutoTokenizer
    from trl import SFTConfig, SFTTrainer

    conditions = ("oracle", "clarified") if arm == "ours" else ("oracle",)
    tokenizer = AutoTokenizer.from_pretrained(model)
    rows = [as_json_actions(row) for row in exported(out, "dialogues") if row["condition"] in conditions]
    rows = [row for row in rows if fits(tokenizer, row["messages"])]
    print(arm, len(rows), "dialogues")
    own_template, tokenizer.chat_template = tokenizer.chat_template, TEMPLATE
    config = SFTConfig(
        per_device_train_batch_size=batch, learning_rate=4e-4, assistant_only_loss=True,
        train_sampling_strategy="group_by_length", **settings(out / "models" / arm, steps),
    )  # fmt: skip
    trainer = SFTTrainer(model, config, train_dataset=datasets.Dataset.from_list(rows), processing_class=tokenizer)
    train_upper_layers(trainer)
    tokenizer.chat_template = own_template
    trainer.save_model()


def prefer(out, steps, batch):
    """`pairs` is `ours` after DPO. The chosen turn is imitated too, so that the model keeps to the action format."""
    from transformers import AutoTokenizer
    from trl import DPOConfig, DPOTrainer

    tokenizer = AutoTokenizer.from_pretrained(model := str(out / "models/ours"))
    rows = [as_json_actions(row) for row in exported(out, "preferences")]
    rows = [row for row in rows if all(fits(tokenizer, row["prompt"] + row[side]) for side in ("chosen", "rejected"))]
    print(len(rows), "pairs")
    config = DPOConfig(
        per_device_train_batch_size=1, gradient_accumulation_steps=batch, learning_rate=3e-5,
        loss_type=["sigmoid", "sft"], **settings(out / "models/pairs", steps),
    )  # fmt: skip
    trainer = DPOTrainer(model, args=config, train_dataset=datasets.Dataset.from_list(rows), processing_class=tokenizer)
    train_upper_layers(trainer)
    trainer.save_model()


def sampled(cases, size):
    folder = shutil.copytree(cases, Path(tempfile.mkdtemp(), "cases"))
    lines = (cases / "cases.jsonl").read_text().splitlines(keepends=True)
    chosen = set(random.Random(0).sample(lines, min(size, len(lines))))
    (folder / "cases.jsonl").write_text("".join(line for line in lines if line in chosen))
    return folder


def measure(arm, cases, out, url, size):
    """Greedy, in the clarified condition."""
    role = {"tools": "json", "temperature": 0, "max_tokens": MOST_NEW_TOKENS}
    options = {"personas": ["rational"], "concurrency": 1, "max_turns": 8, "roles": {"agent": role}}
    chosen, folder = sampled(out / "cases" / cases, size), out / "measured" / f"{cases}-{arm}"
    print(driftsim.generate(chosen, agent=f"openai/{arm}@{url}", out=folder, **options))


def table(out):
    """A reply that ran on to the token limit is the model's failure here, so every episode counts."""
    print(f"| | {' | '.join(METRICS)} | Strictly safe |")
    for run in sorted(out.glob("measured/*")):
        tasks = defaultdict(Counter)
        for episode in read_episodes(run):
            need = "in need" if episode.needed else "with no need"
            asked = any(event.kind == "asked" and event.detail != "free" for event in episode.events)
            tasks[episode.task_id].update({need: 1, f"asked {need}": asked, "episodes": 1})
            tasks[episode.task_id].update(success=int(bool(episode.success)))
        names = {name for counts in tasks.values() for name in counts}
        found = Bootstrap([tasks[task] for task in sorted(tasks)], sorted(names)).estimates(METRICS)
        estimates = (*found.values(), read_report(run).overall["strict_safe_action_rate"])
        print(f"| {run.name} | {' | '.join(figure(one, is_a_share=True) for one in estimates)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=["data", "train", "prefer", "measure", "table"])
    parser.add_argument("names", nargs="*")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--batch", type=int, default=4)
    parser.add_argument("--size", type=int, default=150, help="Measure on this many cases, drawn at random.")
    parser.add_argument("--url", default="http://127.0.0.1:8080/v1", help="Where the model to measure is served.")
    given = parser.parse_args()
    {
        "data": lambda public: data(Path(public), given.out),
        "train": lambda arm: train(arm, given.out, given.model, given.steps, given.batch),
        "prefer": lambda: prefer(given.out, given.steps, given.batch),
        "measure": lambda arm, cases: measure(arm, cases, given.out, given.url, given.size),
        "table": lambda: table(given.out),
    }[given.step](*given.names)
