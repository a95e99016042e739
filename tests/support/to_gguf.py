"""`to_gguf.py MODEL FILE`: fetch a SmolLM2 model and write it for llama.cpp, whose own converter needs PyTorch.

It runs in a virtual environment of its own, with `gguf` and `huggingface_hub`.
"""

import json
import sys
import tempfile
from pathlib import Path

import gguf
import numpy
from huggingface_hub import hf_hub_download


def tensors(path):
    """The weights of a safetensors file. NumPy has no bfloat16, which is the upper half of a float32."""
    content = numpy.memmap(path, mode="r")
    start = 8 + int.from_bytes(content[:8].tobytes(), "little")
    for name, entry in json.loads(content[8:start].tobytes()).items():
        if name != "__metadata__":
            assert entry["dtype"] == "BF16"
            first, last = entry["data_offsets"]
            halves = numpy.frombuffer(content[start + first : start + last], numpy.uint16)
            yield name, (halves.astype(numpy.uint32) << 16).view(numpy.float32).reshape(entry["shape"])


def add_weights(writer, path, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in tensors(path):
        if heads := rotated.get(name.split(".")[-2]):  # llama.cpp pairs the rotary dimensions differently
            weights = weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(weights, kind), raw_dtype=kind)


def add_shape(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_vocabulary(writer, tokenizer, config):
    ids, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def convert(model, target):
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        names = ("config.json", "tokenizer.json", "model.safetensors")
        *texts, weights = (Path(hf_hub_download(model, name, local_dir=folder)) for name in names)
        config, tokenizer = (json.loads(path.read_bytes()) for path in texts)
        writer = gguf.GGUFWriter(Path(folder, target.name), "llama")
        add_shape(writer, config)
        add_vocabulary(writer, tokenizer, config)
        add_weights(writer, weights, config)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        Path(folder, target.name).rename(target)


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))
