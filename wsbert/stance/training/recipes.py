"""Every way to train, in one table."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from modeling_wsbert.designs_wsbert import DESIGNS
from modeling_wsbert.scoring_wsbert import LABELS

if TYPE_CHECKING:
    from modeling_wsbert.modeling_wsbert import WSBertModel
    from modeling_wsbert.processing_wsbert import WSBertProcessor

BERT = "google-bert/bert-base-uncased"
ROBERTA = "FacebookAI/roberta-base"
BERTWEET = "vinai/bertweet-base"
COVID_TWITTER_BERT = "digitalepidemiologylab/covid-twitter-bert-v2"
NLI_DEBERTA = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0@8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"
LARGE_DEBERTA = "MoritzLaurer/deberta-v3-large-zeroshot-v2.0@cf44676c28ba7312e5c5f8f8d2c22b3e0c9cdae2"
MULTILINGUAL_DEBERTA = (
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7@b5113eb38ab63efdd7f280f8c144ea8b13f978ce"
)


@dataclass(frozen=True)
class Recipe:
    """A model and how to train it. The defaults are the paper's."""

    variant: str
    encoder: str = BERT
    knowledge_encoder: str | None = None
    knowledge: str | None = "paper"
    max_knowledge_length: int = 512
    joint_layers: int = 0
    trained_layers: int | None = None  # the top so many; None trains all, and the embeddings
    trained_knowledge_layers: int | None = None
    lora_rank: int = 0  # above 0, the trained layers get low-rank updates in place of full ones
    learning_rate: float = 2e-5
    head_learning_rate: float | None = None
    weight_decay: float = 5e-5
    decay: bool = False  # warm the rate up, bring it down to zero, and clip gradients
    batch_size: int = 32
    bucket_batches: int = 16  # so many batches are drawn at once, and sorted by length
    epochs: int = 100
    patience: int = 10
    seed: int = 0
    # A checkpoint knows its run by the recipe's repr and the rows' tokens, which already show this field.
    knowledge_in_query: bool = field(default=False, repr=False)
    dropout: bool = field(default=True, repr=False)  # a short run needs none, and on a CPU it is slow

    def knowledge_source(self) -> str | None:
        """The source to use when the user names none. `WSBERT_KNOWLEDGE` comes before the recipe's."""
        if not DESIGNS[self.variant].reads_knowledge:
            return "none"
        return os.environ.get("WSBERT_KNOWLEDGE") or self.knowledge


ARCHITECTURE = ("variant", "encoder", "knowledge_encoder", "max_knowledge_length", "joint_layers", "knowledge_in_query")

_QUERY = Recipe(
    "query",
    NLI_DEBERTA,
    knowledge=None,
    max_knowledge_length=64,
    joint_layers=3,
    lora_rank=16,
    learning_rate=4e-4,
    head_learning_rate=1e-3,
    weight_decay=0.0,
    decay=True,
    epochs=4,
)

_BUILT_IN = replace(
    _QUERY,
    knowledge_in_query=True,
    max_knowledge_length=40,
    joint_layers=12,
    trained_layers=8,
    learning_rate=6e-4,
    bucket_batches=12,
    dropout=False,
    epochs=1,
)

RECIPES = {
    "paper-baseline": Recipe("baseline", knowledge=None),
    "paper-single": Recipe("single", trained_layers=2),
    "paper-dual": Recipe("dual", BERTWEET, BERT, trained_knowledge_layers=1),
    "query": _QUERY,
    # For a model that is already trained, which brings its own variant and encoders.
    "finetune": replace(
        _QUERY,
        trained_layers=4,
        trained_knowledge_layers=1,
        learning_rate=1e-3,
        head_learning_rate=4e-4,
        batch_size=16,
        epochs=3,
        dropout=False,
    ),
    "default": _BUILT_IN,
    "large": replace(_BUILT_IN, encoder=LARGE_DEBERTA, joint_layers=24, trained_layers=12, learning_rate=4e-4),
    "multilingual": replace(_BUILT_IN, encoder=MULTILINGUAL_DEBERTA),
}
BUILT_IN = ("default", "multilingual")  # the recipes whose models ship with wsbert
ADAPTERS = (*BUILT_IN, "large")  # and all those that `wsbert reproduce` trains on the built-in corpus


def recipe_model(
    recipe: Recipe, labels: Sequence[str] = LABELS, relevance: bool = False
) -> "tuple[WSBertModel, WSBertProcessor]":
    """The untrained model that a recipe starts from. With `relevance` it has the head that gives `p_relevant`."""
    import torch

    from wsbert.hub.saving import new_model

    encoders = recipe.encoder, recipe.knowledge_encoder
    options: dict[str, Any] = {"joint_layers": recipe.joint_layers, "knowledge_in_query": recipe.knowledge_in_query}
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(recipe.seed)
        return new_model(recipe.variant, *encoders, labels, recipe.max_knowledge_length, relevance=relevance, **options)
