"""WS-BERT-Single, WS-BERT-Dual, WS-BERT-Query and the baseline without knowledge."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel
from transformers.modeling_outputs import SequenceClassifierOutput

from .attention_wsbert import Source, check_encoder, keys_and_values, padding_bias, relative_positions, run_layer
from .configuration_wsbert import WSBertConfig
from .encoders_wsbert import embed, pooled, run_layers
from .pipeline_wsbert import StancePipeline  # also makes every save copy the pipeline's file
from .scoring_wsbert import pool

Batch = dict[str, Tensor]
CLASSIFIER = "AutoModelForSequenceClassification"
KNOWLEDGE_DISTANCE = -48  # Query places knowledge this far after the query's start, whatever the text


class State(NamedTuple):
    """The hidden states of the text, the knowledge or the query after `depth` layers."""

    depth: int
    hidden: Tensor


class WSBertModel(PreTrainedModel):
    """What the variants share: features of each window, one linear layer, and pooling over a row's windows."""

    config_class = WSBertConfig
    base_model_prefix = "wsbert"
    _auto_class = CLASSIFIER
    _supports_sdpa = True
    accepts_loss_kwargs = False

    def __init__(self, config: WSBertConfig, encoder: Any = None, knowledge_encoder: Any = None) -> None:
        """Build random encoders from `config`, or adopt the ones given."""
        super().__init__(config)
        config.id2label = dict(enumerate(config.labels))
        config.label2id = {label: n for n, label in config.id2label.items()}
        name = f"modeling_wsbert.{type(self).__name__}"
        config.auto_map = {"AutoConfig": "configuration_wsbert.WSBertConfig", "AutoModel": name, CLASSIFIER: name}
        task = {"impl": f"pipeline_wsbert.{StancePipeline.__name__}", "pt": [CLASSIFIER]}
        config.custom_pipelines = {"stance-detection": task}

        self.encoder = encoder or AutoModel.from_config(config.encoder_config)
        width = config.encoder_config.hidden_size
        if config.knowledge_config is not None:
            self.knowledge_encoder = knowledge_encoder or AutoModel.from_config(config.knowledge_config)
            width += config.knowledge_config.hidden_size
        self.dropout = nn.Dropout(config.classifier_dropout)
        self.classifier = nn.Linear(width, config.num_labels)
        self.add_parts()
        self.post_init()

    def add_parts(self) -> None:
        """Add what only this variant has."""

    def encoders(self) -> dict[str, Any]:
        """The encoder that reads each part of the input."""
        return {"text": self.encoder}

    def advance(self, batch: Batch, part: str, states: dict[str, State], depth: int | None = None) -> Tensor:
        """The hidden states of one part at `depth`, going on from `states` where it has that part."""
        encoder, prefix = self.encoders()[part], "" if part == "text" else f"{part}_"
        mask, types = batch[f"{prefix}attention_mask"], batch.get(f"{prefix}token_type_ids")
        start, hidden = states.get(part) or (0, embed(encoder, batch[f"{prefix}input_ids"], mask, types))
        return run_layers(encoder, hidden, mask, start, depth)

    def states_at(self, batch: Batch, depths: dict[str, int]) -> dict[str, State]:
        """Run the lower layers alone. `forward(states=...)` goes on from there."""
        return {part: State(depth, self.advance(batch, part, {}, depth)) for part, depth in depths.items()}

    def features(self, batch: Batch, states: dict[str, State]) -> Tensor:
        """What the classifier sees of each window."""
        return pooled(self.encoder, self.advance(batch, "text", states))

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        labels: Tensor | None = None,
        row_index: Tensor | None = None,
        states: dict[str, State] | None = None,
        **inputs: Tensor,
    ) -> SequenceClassifierOutput:
        """Take the processor's output, and return one row of logits per text, with the loss if there are labels."""
        features = self.features({"input_ids": input_ids, "attention_mask": attention_mask, **inputs}, states or {})
        logits = self.classifier(self.dropout(features)).float()
        if row_index is not None:
            rows = logits.split(row_index.bincount().tolist())
            logits = torch.stack([pool(row, self.config.labels) if len(row) > 1 else row[0] for row in rows])
        loss = None if labels is None else nn.functional.cross_entropy(logits, labels)
        return SequenceClassifierOutput(loss=loss, logits=logits)


class WSBertBaselineModel(WSBertModel):
    """The paper's baseline: one encoder reads the text and the target, without knowledge."""


class WSBertSingleModel(WSBertModel):
    """One encoder reads the text, the target and the knowledge together."""


class WSBertDualModel(WSBertModel):
    """One encoder reads the text and the target, another the knowledge; their pooled outputs are joined."""

    def encoders(self) -> dict[str, Any]:
        return {"text": self.encoder, "knowledge": self.knowledge_encoder}

    def encode_knowledge(self, batch: Batch, states: dict[str, State]) -> Tensor:
        """One vector per distinct piece of knowledge, which `forward(knowledge_states=...)` takes back."""
        return pooled(self.knowledge_encoder, self.advance(batch, "knowledge", states))

    def features(self, batch: Batch, states: dict[str, State]) -> Tensor:
        knowledge = batch["knowledge_states"] if "knowledge_states" in batch else self.encode_knowledge(batch, states)
        return torch.cat([super().features(batch, states), knowledge[batch["knowledge_index"]]], -1)


class WSBertQueryModel(WSBertModel):
    """The text and the knowledge are each read alone, and a short query that holds the target attends to both."""

    def add_parts(self) -> None:
        config = self.config.encoder_config
        check_encoder(config)
        self.encoder.pooler = None
        self.knowledge_gate = nn.Embedding(config.num_hidden_layers, config.num_attention_heads)
        self.layers = range(config.num_hidden_layers)

    def encoders(self) -> dict[str, Any]:
        return dict.fromkeys(("text", "knowledge", "query"), self.encoder)

    def read(self, hidden: Tensor, mask: Tensor, layers: range, positions: dict) -> tuple[Tensor, list[Tensor]]:
        """Read sequences that attend to themselves alone. Returns the hidden states, and keys and values by turns."""
        memory: list[Tensor] = []
        bias = padding_bias(mask)
        for n in layers:
            layer = self.encoder.encoder.layer[n]
            keys, values = keys_and_values(layer, hidden)
            memory += [keys, values]
            if n < self.layers[-1]:  # nothing looks at what the last layer makes of these tokens
                hidden = run_layer(layer, hidden, [Source(keys, values, bias)], positions.get(n))
        return hidden, memory

    def ask(self, hidden: Tensor, batch: Batch, text: Any, knowledge: Any, layers: range, positions: dict) -> Tensor:
        """Run the queries over the keys and values of their texts and knowledge."""
        own_bias, text_bias, knowledge_bias = (
            padding_bias(batch[f"{prefix}attention_mask"]) for prefix in ("query_", "", "knowledge_")
        )
        width = hidden.shape[1]
        for step, n in enumerate(layers):
            layer = self.encoder.encoder.layer[n]
            shift = 0
            if n >= len(self.layers) - self.config.joint_layers:
                shift = text_bias.shape[3]
                if hidden.shape[1] == width:
                    hidden = torch.cat([batch["text_hidden"][batch["text_index"]], hidden], 1)
                    own_bias = torch.cat([text_bias[batch["text_index"]], own_bias], 3)
            # The gate starts nearly shut, so that training begins from the encoder's own reading of the text.
            gate = self.knowledge_gate.weight[n][None, :, None, None] * 10 - 3
            sources = (
                []
                if shift
                else [Source(text[2 * step], text[2 * step + 1], text_bias, batch["text_index"], text_bias.shape[3])]
            )
            sources += [
                Source(
                    knowledge[2 * step],
                    knowledge[2 * step + 1],
                    knowledge_bias + gate,
                    batch["knowledge_index"],
                    KNOWLEDGE_DISTANCE - shift,
                ),
                Source(*keys_and_values(layer, hidden), own_bias),
            ]
            hidden = run_layer(layer, hidden, sources, positions.get(n))
        return hidden[:, -width:]

    def encode_knowledge(self, batch: Batch, states: dict[str, State]) -> Tensor:
        """The keys and values of each distinct piece of knowledge, which `forward(knowledge_states=...)` takes back."""
        mask = batch["knowledge_attention_mask"]
        hidden = embed(self.encoder, batch["knowledge_input_ids"], mask)
        return torch.stack(self.read(hidden, mask, self.layers, relative_positions(self.encoder, self.layers))[1], 1)

    def _run(self, batch: Batch, states: dict[str, State], depth: int) -> dict[str, Tensor]:
        mask, knowledge_mask = batch["attention_mask"], batch["knowledge_attention_mask"]
        hidden = {part: state.hidden for part, state in states.items()} or {
            "text": embed(self.encoder, batch["input_ids"], mask),
            "knowledge": embed(self.encoder, batch["knowledge_input_ids"], knowledge_mask),
            "query": embed(
                self.encoder,
                batch["query_input_ids"],
                batch["query_attention_mask"],
                torch.ones_like(batch["query_input_ids"]),
                after=mask.sum(-1, keepdim=True)[batch["text_index"]],
            ),
        }
        layers = range(states["text"].depth if states else 0, depth)
        positions = relative_positions(self.encoder, layers)
        apart = range(layers.start, min(depth, len(self.layers) - self.config.joint_layers))
        hidden["text"], text = self.read(hidden["text"], mask, apart, positions)
        batch["text_hidden"] = hidden["text"]
        if "knowledge_states" in batch:
            knowledge = list(batch["knowledge_states"].unbind(1))
        else:
            hidden["knowledge"], knowledge = self.read(hidden["knowledge"], knowledge_mask, layers, positions)
        hidden["query"] = self.ask(hidden["query"], batch, text, knowledge, layers, positions)
        return hidden

    def states_at(self, batch: Batch, depths: dict[str, int]) -> dict[str, State]:
        depth = max(depths.values())
        return {part: State(depth, hidden) for part, hidden in self._run(batch, {}, depth).items()}

    def features(self, batch: Batch, states: dict[str, State]) -> Tensor:
        hidden = self._run(batch, states, len(self.layers))["query"]
        mask = batch["query_attention_mask"][:, :, None].to(hidden.dtype)
        return (hidden * mask).sum(1) / mask.sum(1)


VARIANTS: dict[str, type[WSBertModel]] = {
    "baseline": WSBertBaselineModel,
    "single": WSBertSingleModel,
    "dual": WSBertDualModel,
    "query": WSBertQueryModel,
}
