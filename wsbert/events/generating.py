"""Greedy completion by any causal or sequence-to-sequence model."""

from collections.abc import Sequence

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, GenerationConfig

from wsbert.errors import WsbertError
from wsbert.events import pretrained
from wsbert.events.methods.base import Options

NEW_TOKENS = 10


class Generator:
    """Completes prompts to the end of the line."""

    def __init__(self, name: str, options: Options) -> None:
        config = pretrained.fetch(AutoConfig, name)
        self.name, self.causal = name, not config.is_encoder_decoder
        auto_class = AutoModelForCausalLM if self.causal else AutoModelForSeq2SeqLM
        self.model, self.tokenizer = pretrained.load(auto_class, name, options)
        self.room = (getattr(config, "max_position_embeddings", None) or 2048) - NEW_TOKENS
        self.pad = next(id for id in (self.tokenizer.pad_token_id, self.tokenizer.eos_token_id, 0) if id is not None)
        # The model's own settings may ask for sampling or beams.
        special = ("bos_token_id", "eos_token_id", "decoder_start_token_id")
        self.model.generation_config = GenerationConfig(
            max_new_tokens=NEW_TOKENS,
            pad_token_id=self.pad,
            output_scores=True,
            return_dict_in_generate=True,
            **{key: getattr(self.model.generation_config, key) for key in special},
        )

    @torch.inference_mode()
    def complete(self, prompts: Sequence[str]) -> list[tuple[str, float]]:
        """Each prompt's next line, and the geometric mean of its tokens' probabilities."""
        ids = self.tokenizer(list(prompts), verbose=False)["input_ids"]
        if (longest := max(map(len, ids))) > self.room:
            raise WsbertError(
                f"A prompt has {longest:,} tokens, and {self.name} reads {self.room:,}. Use fewer classes, or default."
            )
        answers = [("", 0.0)] * len(prompts)
        for rows, inputs in pretrained.batches(ids, self.pad, self.model.device, left=self.causal):
            output = self.model.generate(**inputs)
            steps = self.model.compute_transition_scores(output.sequences, output.scores, normalize_logits=True)
            for row, tokens, log_p in zip(rows, output.sequences[:, -steps.shape[1] :].tolist(), steps, strict=True):
                length = next((at + 1 for at, token in enumerate(tokens) if self._ends(token)), len(tokens))
                line = self.tokenizer.decode(tokens[:length], skip_special_tokens=True).strip()
                answers[row] = (line.partition("\n")[0], log_p[:length].mean().exp().item())
        return answers

    def _ends(self, token: int) -> bool:
        return token in (self.pad, self.tokenizer.eos_token_id) or "\n" in self.tokenizer.decode([token])
