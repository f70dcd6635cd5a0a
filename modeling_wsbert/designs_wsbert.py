"""What each variant needs. Other code asks this table, and never tests a variant's name."""

from dataclasses import dataclass

from .wording_wsbert import QUERY_TEMPLATE


@dataclass(frozen=True)
class Design:
    """How a variant reads a row.

    Attributes:
        summary: What a model card says of it.
        target_template: The words around the target.
        lead: The words before the text. With any, they, the text and the target are the first segment, and the
            knowledge is the second.
        reads_knowledge: Whether knowledge reaches the model in any way.
        knowledge_apart: Whether knowledge is a sequence of its own.
        second_encoder: Whether that sequence has its own encoder and tokenizer.
        has_query: Whether the target is a sequence of its own, which attends to the text.
    """

    summary: str
    target_template: str = "{}"
    lead: str = ""
    reads_knowledge: bool = True
    knowledge_apart: bool = False
    second_encoder: bool = False
    has_query: bool = False


DESIGNS = {
    "baseline": Design(
        "It is the WS-BERT paper's baseline: one encoder reads the text and the target, and it reads no knowledge.",
        reads_knowledge=False,
    ),
    "single": Design(
        "It is WS-BERT-Single: one encoder reads the text, the target and the lead of its Wikipedia page together.",
        "Target: {}",
        lead="Text:",
    ),
    "dual": Design(
        "It is WS-BERT-Dual: one encoder reads the text and the target, and a second the lead of its Wikipedia page.",
        knowledge_apart=True,
        second_encoder=True,
    ),
    "query": Design(
        "It is wsbert's own Query variant, not one of the WS-BERT paper's two: a short query on the target reads "
        "the text and the knowledge.",
        QUERY_TEMPLATE,
        knowledge_apart=True,
        has_query=True,
    ),
}
