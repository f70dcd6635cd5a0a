"""Cutting a text in any language into sentences."""

import re
from itertools import pairwise

from sentencex import get_sentence_boundaries

_QUOTES_AND_BRACKETS = r"\"“”„‘«»()\[\]「」『』（）《》〈〉【】"
#: The segmenter reads a copy in which each of these characters has a stand-in. Its own rules are those of English with
#: the stops of other scripts, and they keep all between two quotation marks or brackets in one piece.
_STAND_INS = (
    (re.compile(rf"(?<!\S)['’{_QUOTES_AND_BRACKETS}](?=[^\s.!?])|[「『（《〈【]|(?<=[。！？])[“‘]"), "A"),  # opening
    (re.compile(rf"[{_QUOTES_AND_BRACKETS}]|['’](?![^\W\u3040-\u9fff])"), " "),  # closing, but no apostrophe
    (re.compile(r"(?<=\d)．(?=\d)"), ","),  # a wide decimal point
    (re.compile(r"(?<=[ά-ώ])[;\u037e]"), "?"),  # the Greek question mark
    (re.compile(r"(?<=[\u0e00-\u0e7f]) (?=[\u0e00-\u0e7f])"), "。"),  # Thai ends a sentence or clause with a space
)


def sentences(text: str) -> list[str]:
    """Pieces that join to the text, apart from any blank start. Each keeps the spaces and line breaks after it."""
    copy = text
    for pattern, stand_in in _STAND_INS:
        copy = pattern.sub(stand_in, copy)
    ends = [boundary["end_index"] for boundary in get_sentence_boundaries("en", copy)]
    pieces: list[str] = []
    for start, end in pairwise([0, *ends[:-1], len(text)]):
        piece = text[start:end]
        if piece.strip():
            pieces.append(piece)
        elif pieces:
            pieces[-1] += piece
    return pieces or [text]
