"""The paper's ZSTC: the class whose label the headline most entails, by an MNLI model."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForSequenceClassification

from wsbert.errors import WsbertError
from wsbert.events import pretrained
from wsbert.events.catalogue import Catalogue
from wsbert.events.methods.base import Method, Options, Scores

MODEL = "FacebookAI/roberta-large-mnli"


class Mapping(Method):
    """Scores are the softmax of the entailment logits over the classes, as in `zero-shot-classification`."""

    takes = ("model",)

    def __init__(self, catalogue: Catalogue, options: Options) -> None:
        super().__init__(catalogue, options)
        name = options.model or MODEL
        self.model, self.tokenizer = pretrained.load(AutoModelForSequenceClassification, name, options)
        found = [index for index, label in self.model.config.id2label.items() if label.lower().startswith("entail")]
        if not found:
            raise WsbertError(f"{name} has no entailment label. Give zstc a model trained on MNLI, such as {MODEL}.")
        self.entailment = found[0]

    @torch.inference_mode()
    def score(self, headlines: Sequence[str]) -> Scores:
        labels = [item.label for item in self.catalogue.classes]
        scores = self.blank(headlines)
        for row, headline in enumerate(headlines):
            pairs = self.tokenizer([headline] * len(labels), labels, truncation=True, max_length=128)
            logits = torch.empty(len(labels))
            for chosen, inputs in pretrained.batches(
                pairs["input_ids"], self.tokenizer.pad_token_id, self.model.device
            ):
                if "token_type_ids" in pairs:
                    segments = [torch.tensor(pairs["token_type_ids"][pair]) for pair in chosen]
                    inputs["token_type_ids"] = torch.nn.utils.rnn.pad_sequence(segments, True).to(self.model.device)
                logits[chosen] = self.model(**inputs).logits[:, self.entailment].float().cpu()
            scores[row] = logits.softmax(0).numpy()
        return Scores(scores)
