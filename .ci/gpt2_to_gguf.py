"""Write distilgpt2 in llama.cpp's format. usage: gpt2_to_gguf.py FILE

llama.cpp's own converter is not in its conda package, and needs PyTorch.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

MODEL = "distilbert/distilgpt2"
CONTEXT = 2560
"""Room for the tests' prompts and a reply, but not for the 3,300 tokens that must overflow."""

config = json.loads(Path(hf_hub_download(MODEL, "config.json")).read_bytes())
tokenizer = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())["model"]
tokens = sorted(tokenizer["vocab"], key=tokenizer["vocab"].get)
end = config["eos_token_id"]

writer = gguf.GGUFWriter(sys.argv[1], "gpt2")
writer.add_context_length(CONTEXT)
writer.add_block_count(config["n_layer"])
writer.add_head_count(config["n_head"])
writer.add_embedding_length(config["n_embd"])
writer.add_feed_forward_length(4 * config["n_embd"])
writer.add_layer_norm_eps(config["layer_norm_epsilon"])
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("gpt-2")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if i == end else gguf.TokenType.NORMAL for i in range(len(tokens))])
writer.add_token_merges(tokenizer["merges"])
writer.add_bos_token_id(end)
writer.add_eos_token_id(end)
# GPT-2 seldom ends a text by itself. A newline ends its turn, as in the chat template.
writer.add_eot_token_id(tokenizer["vocab"]["Ċ"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GPT2, config["n_layer"])
for name, tensor in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
    if name.endswith(".attn.bias"):  # The causal mask, which is not a weight.
        continue
    if name.endswith("wpe.weight"):
        # GPT-2 learned 1,024 positions. Later ones reuse them: every token is read, but the replies get worse.
        tensor = np.resize(tensor, (CONTEXT, config["n_embd"]))
    elif ".h." in name and tensor.ndim == 2:  # GPT-2 stores its linear layers transposed.
        tensor = np.ascontiguousarray(tensor.T)
    writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), tensor)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
