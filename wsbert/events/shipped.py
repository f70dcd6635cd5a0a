"""The fitted weights of `default` and `fast`, as the recipe wrote them."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from modeling_wsbert.event_ensemble_wsbert import NonEvents
from modeling_wsbert.event_scoring_wsbert import Judge, Kinds, Lexicon
from wsbert.events.catalogue import DATA
from wsbert.storage import check_format, staged

FORMAT = 1
KIND_WEIGHTS = DATA / "weights.safetensors"
CODEBOOK_WEIGHTS = DATA / "codebooks.safetensors"


@dataclass(frozen=True)
class KindWeights:
    """What one method knows of the kinds of news.

    Attributes:
        centre: The mean sentence vector, which is taken from every other.
        kinds: The scorers.
        judge: Joins them, for the built-in classes.
        names: The direction of each kind's label and definition.
        prototypes: The direction of each kind's written texts.
    """

    centre: np.ndarray
    kinds: Kinds
    judge: Judge
    names: np.ndarray
    prototypes: np.ndarray

    @classmethod
    def load(cls, method: str, path: Path = KIND_WEIGHTS) -> "KindWeights":
        """Read one method's weights. The methods share the spelling scorer."""
        arrays, about = _read(method, path)
        lexicon = Lexicon(about["grams"].split("|"), arrays["idf"])
        kinds = Kinds(arrays["meaning"], arrays["offset"], arrays["spelling"], lexicon)
        judge = Judge(**json.loads(about[method])[0])
        return cls(arrays["centre"], kinds, judge, arrays["names"], arrays["prototypes"])


@dataclass(frozen=True)
class CodebookWeights:
    """What one method brings to any list of classes.

    Attributes:
        non_events: Tells a drill, a denial and so on from a report of the event.
        judges: That of the first look at a user's classes, and of the second if the method takes one.
        broad_judges: The same for a list of broad classes.
    """

    non_events: NonEvents
    judges: list[Judge]
    broad_judges: list[Judge]

    @classmethod
    def load(cls, method: str, path: Path = CODEBOOK_WEIGHTS) -> "CodebookWeights":
        """Read one method's weights."""
        arrays, about = _read(method, path)
        lexicon = Lexicon(about["grams"].split("|"), arrays["idf"])
        non_events = NonEvents(arrays["meaning"], arrays["spelling"], arrays["offset"], lexicon)
        stored = json.loads(about[method])
        return cls(non_events, *([Judge(**settings) for settings in stored[sort]] for sort in ("narrow", "broad")))


def _read(method: str, path: Path) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    """A file's arrays, where those of `method` have lost its name, and the file's metadata."""
    with safe_open(path, "numpy") as file:
        about = file.metadata()
        check_format(int(about["format"]), FORMAT, path)
        keys = file.keys()
        return {key.removeprefix(f"{method}."): file.get_tensor(key).astype(np.float32) for key in keys}, about


def write_weights(path: Path, arrays: dict[str, np.ndarray], about: dict[str, str]) -> None:
    """Store `arrays` in half precision, with `about` as the metadata."""
    halved = {name: np.ascontiguousarray(array, np.float16) for name, array in arrays.items()}
    with staged(path, overwrite=True) as draft:
        save_file(halved, draft, {"format": str(FORMAT), **about})
        draft.chmod(0o644)
