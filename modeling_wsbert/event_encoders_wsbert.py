"""The networks that read headlines. Each is tokenising and batching in plain Python around a `Runner`.

A runner takes named integer arrays and returns one array, so another backend replaces it and nothing else.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Runner = Callable[[dict[str, np.ndarray]], np.ndarray]

MAX_TOKENS = 96
MAX_HYPOTHESIS_TOKENS = 24
BATCH_TOKENS = 1024
HYPOTHESIS_START = "This text is about"
ALL = slice(None)  # of the sentence encoders
PADDING = -1  # the segment of a padding token


def plain_tokenizer(tokenizer: Any) -> Any:
    """Set up a `tokenizers.Tokenizer` so that it pads nothing, and a control token in a text is only text."""
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    tokenizer.encode_special_tokens = True
    return tokenizer


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Row numbers, grouped by length into batches of about `BATCH_TOKENS`."""
    longest_first = sorted(range(len(lengths)), key=lambda row: -lengths[row])
    while longest_first:
        size = math.ceil(BATCH_TOKENS / lengths[longest_first[0]])
        yield longest_first[:size]
        del longest_first[:size]


def _padded(rows: Sequence[Sequence[int]], filler: int) -> np.ndarray:
    width = max(map(len, rows))
    return np.array([[*row, *[filler] * (width - len(row))] for row in rows], np.int64)


@dataclass(frozen=True)
class SentenceEncoder:
    """Gives a vector for each text.

    Attributes:
        tokenizer: From `plain_tokenizer`.
        run: From `input_ids` and `attention_mask` to the mean of each row's token vectors.
        pad_id: The padding token.
        prefix: What the encoder was trained to find before a text.
    """

    tokenizer: Any
    run: Runner
    pad_id: int
    prefix: str = ""

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        ids = [encoding.ids for encoding in self.tokenizer.encode_batch([self.prefix + text for text in texts])]
        vectors: dict[int, np.ndarray] = {}
        for rows in _batches(list(map(len, ids))):
            inputs = {
                "input_ids": _padded([ids[row] for row in rows], self.pad_id),
                "attention_mask": _padded([[1] * len(ids[row]) for row in rows], 0),
            }
            vectors.update(zip(rows, self.run(inputs), strict=True))
        return np.array([vectors[row] for row in range(len(texts))], np.float32)


@dataclass(frozen=True)
class Entailer:
    """Says how surely each headline is about each of a few topics, and reads the headline once for all of them.

    A row is `[CLS] headline [SEP] This text is about`, which is segment 0, and then `[CLS] topic [SEP]` for each topic
    as segments 1, 2 and so on. Every topic has the positions that it would have if it were the only one.

    Attributes:
        tokenizer: From `plain_tokenizer`.
        run: From `input_ids`, `positions`, `segments` and `starts` (the place of each topic's `[CLS]`) to the log odds
            of entailment at each start.
    """

    tokenizer: Any
    run: Runner

    def __call__(self, headlines: Sequence[str], topics: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each headline, the log odds of each of its topics."""
        packed = [self._packed(headline, its_topics) for headline, its_topics in zip(headlines, topics, strict=True)]
        fillers = {"input_ids": 0, "positions": 0, "segments": PADDING, "starts": 0}
        odds: dict[int, np.ndarray] = {}
        for rows in _batches([len(row["input_ids"]) for row in packed]):
            inputs = {name: _padded([packed[row][name] for row in rows], filler) for name, filler in fillers.items()}
            odds.update(zip(rows, self.run(inputs), strict=True))
        return [odds[row][: len(its_topics)] for row, its_topics in enumerate(topics)]

    def _packed(self, headline: str, topics: Sequence[str]) -> dict[str, list[int]]:
        ids = self.tokenizer.encode(headline).ids + self.tokenizer.encode(HYPOTHESIS_START).ids[1:-1]
        shared = len(ids)
        positions, segments, starts = list(range(shared)), [0] * shared, []
        for segment, topic in enumerate(topics, 1):
            first, *words, last = self.tokenizer.encode(topic).ids
            tokens = [first, *words[:MAX_HYPOTHESIS_TOKENS], last]
            starts.append(len(ids))
            ids += tokens
            positions += [0, *range(shared, shared + len(tokens) - 1)]
            segments += [segment] * len(tokens)
        return {"input_ids": ids, "positions": positions, "segments": segments, "starts": starts}
