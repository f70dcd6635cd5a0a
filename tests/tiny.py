"""Tiny random encoders and models, made offline."""

import string
from pathlib import Path

import torch
import transformers

from wsbert.hub.saving import new_model, save_model

SIZES = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}
NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
WORDS = "the author is in favor of text target love hate about cats dogs rain tea i we news good bad".split()  # noqa: SIM905
CHARACTERS = string.ascii_lowercase + string.digits + ".,:!?"
RELATIVE = {"relative_attention": True, "pos_att_type": ["p2c", "c2p"], "position_biased_input": False}
KINDS = {
    "bert": {},
    "roberta": {"type_vocab_size": 1, "pad_token_id": 1, "max_position_embeddings": 130},
    "deberta": RELATIVE,
    "deberta-v2": {**RELATIVE, "position_buckets": 16, "share_att_key": True, "norm_rel_ebd": "layer_norm"},
}
OTHER_KINDS = {
    "albert": {"embedding_size": 16},
    "distilbert": {"hidden_dim": 64, "dropout": 0.0, "attention_dropout": 0.0},
    "electra": {"embedding_size": 16},
    "modernbert": {"pad_token_id": 0, "cls_token_id": 2, "bos_token_id": 2, "sep_token_id": 3, "eos_token_id": 3},
    "mpnet": {"max_position_embeddings": 130},
    "xlm-roberta": KINDS["roberta"],
}


def _bertweet_tokenizer(folder):
    (folder / "vocab.txt").write_text(
        "".join(f"{t} 1\n" for t in [*WORDS, *CHARACTERS, *(f"{c}@@" for c in CHARACTERS), "@USER", "HTTPURL"])
    )
    merges = [
        (w[:n], w[n] + ("</w>" if n == len(w) - 1 else ""))
        for w in [*WORDS, "@USER", "HTTPURL"]
        for n in range(1, len(w))
    ]
    (folder / "bpe.codes").write_text("".join(f"{a} {b} 1\n" for a, b in dict.fromkeys(merges)))
    return transformers.BertweetTokenizer(str(folder / "vocab.txt"), str(folder / "bpe.codes"))


def make_encoder(folder: Path, kind: str = "bert", more_words=()) -> str:
    """Save an encoder of 128 positions. The RoBERTa one has BERTweet's tokenizer, and a WordPiece one `more_words`."""
    folder.mkdir(parents=True, exist_ok=True)
    if kind == "roberta":
        tokenizer = _bertweet_tokenizer(folder)
        codes = (folder / "bpe.codes").read_text()
        tokenizer.save_pretrained(folder)
        (folder / "bpe.codes").write_text(codes)
    elif kind == "xlm-roberta":
        pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "▁", *(f"▁{word}" for word in WORDS), *CHARACTERS]
        tokenizer = transformers.XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces])
        tokenizer.save_pretrained(folder)
    elif kind == "mpnet":
        tokens = ["<s>", "<pad>", "</s>", "[UNK]", "<mask>", *WORDS, *CHARACTERS, *(f"##{c}" for c in CHARACTERS)]
        tokenizer = transformers.MPNetTokenizer(vocab={token: n for n, token in enumerate(dict.fromkeys(tokens))})
        tokenizer.save_pretrained(folder)
    else:
        tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *CHARACTERS, *(f"##{c}" for c in CHARACTERS)]
        tokens += more_words
        tokenizer = transformers.BertTokenizer(vocab={token: n for n, token in enumerate(dict.fromkeys(tokens))})
        tokenizer.save_pretrained(folder)
    settings = {"max_position_embeddings": 128, "initializer_range": 0.2, **SIZES, **NO_DROPOUT}
    settings |= (KINDS | OTHER_KINDS)[kind]
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer) + 8, **settings)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


def make_model(folder: Path, variant: str, encoder: str, knowledge_encoder: str | None = None, **options) -> Path:
    """Save a random model whose scores differ clearly from row to row."""
    torch.manual_seed(0)
    model, processor = new_model(variant, encoder, knowledge_encoder, **options)
    torch.nn.init.normal_(model.classifier.weight, std=0.3)
    save_model(model, processor, folder)
    return folder
