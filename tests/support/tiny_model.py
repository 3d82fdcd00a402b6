"""Writes a GGUF model of a few kilobytes that llama.cpp loads. Whatever it is asked, it says "ok ok ok"."""

import struct

WIDTH = 32
ALIGNMENT = 32
UINT32, INT32, FLOAT32, STRING, ARRAY = 4, 5, 6, 8, 9
NORMAL, UNKNOWN, CONTROL, BYTE = 1, 2, 3, 6
WORD = "▁ok"
VOCABULARY = {"<unk>": UNKNOWN, "<s>": CONTROL, "</s>": CONTROL}
VOCABULARY |= {f"<0x{byte:02X}>": BYTE for byte in range(256)} | {WORD: NORMAL}


def write_model(path):
    facts = {
        "general.architecture": "llama",
        "llama.context_length": 4096,
        "llama.embedding_length": WIDTH,
        "llama.feed_forward_length": WIDTH,
        "llama.block_count": 1,
        "llama.attention.head_count": 1,
        "llama.attention.layer_norm_rms_epsilon": 1e-5,
        "tokenizer.ggml.model": "llama",
        "tokenizer.ggml.tokens": list(VOCABULARY),
        "tokenizer.ggml.scores": [0.0] * len(VOCABULARY),
        "tokenizer.ggml.token_type": list(VOCABULARY.values()),
    }
    # Every token looks alike, the block adds nothing, and only one word gets a score.
    tensors = {"token_embd": [1] * len(VOCABULARY), "output": [token == WORD for token in VOCABULARY]}
    tensors |= {name: [1] for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm")}
    matrices = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")
    tensors |= {f"blk.0.{name}": [0] * WIDTH for name in matrices}

    head = b"GGUF" + struct.pack("<IQQ", 3, len(tensors), len(facts))
    for name, value in facts.items():
        kind, encoded = _encoded(value)
        head += _text(name) + struct.pack("<I", kind) + encoded
    weights = b""
    for name, rows in tensors.items():
        head += _text(f"{name}.weight") + struct.pack("<IQQIQ", 2, WIDTH, len(rows), 0, len(weights))
        weights += b"".join(struct.pack("<f", row) * WIDTH for row in rows)
    path.write_bytes(head + bytes(-len(head) % ALIGNMENT) + weights)


def _text(text):
    return struct.pack("<Q", len(text.encode())) + text.encode()


def _encoded(value):
    if isinstance(value, str):
        return STRING, _text(value)
    if isinstance(value, float):
        return FLOAT32, struct.pack("<f", value)
    if isinstance(value, int):
        return UINT32, struct.pack("<I", value)
    kinds, items = zip(*map(_encoded, value), strict=True)
    kind = INT32 if kinds[0] == UINT32 else kinds[0]
    return ARRAY, struct.pack("<IQ", kind, len(items)) + b"".join(items)
