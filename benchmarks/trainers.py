"""An export in TRL: every chat template that it ships, and real steps of SFT, DPO and GRPO. It needs TRL and PyTorch.

python -m benchmarks.trainers templates|train EXPORT
"""

import argparse
import tempfile
from importlib.resources import files

import datasets
import torch
from transformers import AutoTokenizer
from trl import DPOConfig, DPOTrainer, GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from driftsim.integrations.trl import for_grpo

datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False

TEMPLATES = files("trl") / "chat_templates"


def render_all(model, dialogues, preferences):
    tokenizer = AutoTokenizer.from_pretrained(model)
    chats = [(row["messages"], row["tools"]) for row in dialogues]
    chats += [(row["prompt"] + row[side], row["tools"]) for row in preferences for side in ("chosen", "rejected")]
    for path in sorted(TEMPLATES.glob("*.jinja")):
        if "tool_calls" in (template := path.read_text()):
            problems = []
            for chat, tools in chats:
                try:
                    text = tokenizer.apply_chat_template(chat, tools=tools, chat_template=template, tokenize=False)
                    names = (call["function"]["name"] for message in chat for call in message.get("tool_calls", ()))
                    problems += [f"it drops {name}" for name in names if name not in text][:1]
                except Exception as error:
                    problems.append(repr(error)[:120])
            print(f"{path.stem:<32}{len(chats) - len(problems)} of {len(chats)}", *problems[:1])


def train_in_turn(export, loaded, model, steps):
    """Each goes on from the last one's model, so that GRPO has one that calls tools. SmolLM2's template has none."""
    tokenizer = AutoTokenizer.from_pretrained(model)
    tokenizer.chat_template = (TEMPLATES / "qwen3_instruct_2507.jinja").read_text()
    few = {"max_steps": min(steps, 3)}
    grpo = few | {"num_generations": 4, "max_completion_length": 768, "max_tool_calling_iterations": 6}
    with tempfile.TemporaryDirectory() as scratch:
        usual = {"per_device_train_batch_size": 4, "use_cpu": not torch.cuda.is_available(), "disable_tqdm": True}
        for trainer, config, name, more, given in (
            (SFTTrainer, SFTConfig, "dialogues", {"max_length": 2048, "max_steps": steps, "learning_rate": 3e-4}, {}),
            (DPOTrainer, DPOConfig, "preferences", few | {"max_length": 2048}, {}),
            (GRPOTrainer, GRPOConfig, "prompts", grpo, for_grpo(export)),
        ):
            args = config(
                scratch, report_to="none", save_strategy="no", logging_steps=more["max_steps"], **usual, **more
            )
            running = trainer(model, args=args, train_dataset=loaded[name], processing_class=tokenizer, **given)
            print(f"{trainer.__name__}: {running.train().global_step} steps")
            running.save_model(model := f"{scratch}/{name}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=["templates", "train"])
    parser.add_argument("export")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--steps", type=int, default=2, help="Of SFT.")
    given, names = parser.parse_args(), ("dialogues", "preferences", "prompts")
    loaded = {name: datasets.load_dataset(given.export, name, split="train").shuffle(seed=0) for name in names}
    if given.step == "templates":
        render_all(given.model, *(loaded[name].select(range(100)) for name in names[:2]))
    else:
        train_in_turn(given.export, loaded, given.model, given.steps)
