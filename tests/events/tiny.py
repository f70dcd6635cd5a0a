"""Random networks of one or two layers, in the shapes of the public ones."""

from functools import cache

import torch
import transformers

from tests.tiny import CHARACTERS, KINDS, WORDS
from wsbert.events.encoders import ENTAILMENT


def tokenizer():
    """MPNet takes the id 1 for padding, whatever its configuration says."""
    tokens = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *CHARACTERS, *(f"##{c}" for c in CHARACTERS)]
    return transformers.BertTokenizer(vocab={token: n for n, token in enumerate(dict.fromkeys(tokens))})


@cache
def network(name, width=None):
    torch.manual_seed(len(name))
    sizes = {
        "vocab_size": len(tokenizer()),
        "num_attention_heads": 2,
        "intermediate_size": 16,
        "initializer_range": 0.2,
    }
    if name == ENTAILMENT:
        sizes |= KINDS["deberta-v2"] | {"position_buckets": 256, "hidden_size": 8, "pooler_hidden_size": 8}
        config = transformers.AutoConfig.for_model("deberta-v2", num_hidden_layers=2, **sizes)
        return transformers.AutoModelForSequenceClassification.from_config(config).eval()
    kind, usual_width = ("mpnet", 768) if "mpnet" in name else ("bert", 384)
    sizes |= {"hidden_size": width or usual_width, "max_position_embeddings": 100}
    return transformers.AutoModel.from_config(
        transformers.AutoConfig.for_model(kind, num_hidden_layers=1, **sizes)
    ).eval()


def load(kind, name, options):
    """Stands in for `pretrained.load`."""
    return network(name), tokenizer()
