"""The paper's GPT-J EMT: `llm` with the class labels in the prompt, and the most similar label as a catch-all."""

from rapidfuzz import fuzz, process

from wsbert.events.methods import llm
from wsbert.events.text import spelling


class Mapping(llm.Mapping):
    """Gives one class, unless the model writes nothing. Its score is the model's confidence."""

    cue = "type"

    def preamble(self) -> str:
        labels = ", ".join(item.label for item in self.catalogue.classes)
        return f"types: {labels}\n\nPick the type of event that each news headline reports."

    def match(self, answer: str) -> int | None:
        if (column := self.named(answer)) is not None or not spelling(answer):
            return column
        labels = [item.label for item in self.catalogue.classes]
        return process.extract(answer, labels, scorer=fuzz.WRatio, processor=spelling, limit=1)[0][2]
