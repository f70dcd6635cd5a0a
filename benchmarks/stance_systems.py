"""The systems that the accuracy benchmarks compare. Their answers are kept, so a stopped benchmark goes on."""

import hashlib
import json
import subprocess
from collections.abc import Callable
from functools import cache
from itertools import groupby
from pathlib import Path

from wsbert import StanceDetector
from wsbert.hub.locating import TRAINING
from wsbert.stance import loading
from wsbert.storage import cache_dir

FIRST_RELEASE = "5dde59a"
CHUNK_ROWS = 300
NO_ANSWER = {"stance": "neutral", "p_neutral": 1 / 3}  # for a row whose target is too long, as one in `srq` is
System = Callable[[list[dict]], list[dict]]  # from rows to answers, each with a `stance`


def _kept(identity: str, system: System) -> System:
    """The system, asked only about rows that it has not answered before."""
    path = cache_dir() / f"benchmark-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.jsonl"
    path.touch()

    def key(row: dict) -> str:
        return hashlib.sha256(json.dumps([row["text"], row["target"], row["knowledge"]]).encode()).hexdigest()

    def answer(rows: list[dict]) -> list[dict]:
        known = dict(map(json.loads, path.read_text().splitlines()))
        new = sorted((row for row in rows if key(row) not in known), key=lambda row: row["text"])
        for start in range(0, len(new), CHUNK_ROWS):
            chunk = new[start : start + CHUNK_ROWS]
            answers = dict(zip(map(key, chunk), system(chunk), strict=True))
            with path.open("a") as file:
                file.write("".join(json.dumps(pair) + "\n" for pair in answers.items()))
            known |= answers
        return [known[key(row)] for row in rows]

    return answer


def wsbert_model(name: str) -> System:
    """A model of ours, on the default backend, with each row's own knowledge."""
    detector = cache(lambda: StanceDetector.from_pretrained(name, knowledge="none", any_language=True))

    def answer(rows: list[dict]) -> list[dict]:
        refused = [detector().check(row["text"], row["target"]) for row in rows]
        taken = [row for row, problem in zip(rows, refused, strict=True) if not problem]
        columns = ([row[column] for row in taken] for column in ("text", "target", "knowledge"))
        results = iter(detector().predict(*columns))
        return [NO_ANSWER if problem else vars(next(results)) for problem in refused]

    return _kept(loading.identify(name), answer)


def first_release() -> System:
    """The built-in model of release 0.1.0, from this repository's history."""
    folder = cache_dir() / f"benchmark-{FIRST_RELEASE}"
    folder.mkdir(exist_ok=True)
    for name in (loading.ADAPTER, TRAINING):
        command = ["git", "show", f"{FIRST_RELEASE}:wsbert/stance/data/{name}"]
        (folder / name).write_bytes(subprocess.check_output(command, cwd=Path(__file__).parent))
    return wsbert_model(str(folder))


def zero_shot_pipeline(dtype: str, encoder: str | None = None) -> System:
    """The `zero-shot-classification` pipeline, by default on the large DeBERTa, which reads no knowledge."""
    from stance_peers import DEBERTA_LARGE, ZeroShot

    encoder = encoder or DEBERTA_LARGE
    peer = cache(lambda: ZeroShot(model=encoder, dtype=dtype))

    def answer(rows: list[dict]) -> list[dict]:
        order = sorted(range(len(rows)), key=lambda n: (rows[n]["target"], len(rows[n]["text"])))
        stances: list[str] = []
        for target, numbers in groupby(order, lambda n: rows[n]["target"]):
            stances += peer().predict([rows[n]["text"] for n in numbers], target, batch_size=6)
        return [{"stance": stance} for _, stance in sorted(zip(order, stances, strict=True))]

    kept = _kept(f"{encoder} {dtype}", answer)
    return lambda rows: kept([row | {"knowledge": ""} for row in rows])
