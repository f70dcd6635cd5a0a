"""A model's graphs for ONNX Runtime, made on first use and kept in the cache."""

import json
import logging
from functools import partial
from pathlib import Path

from tokenizers import Tokenizer

from modeling_wsbert.encoding_wsbert import Layout, Vocabulary
from wsbert.runtime.folders import FACTS, TOKENIZER, open_graphs
from wsbert.stance import loading
from wsbert.stance.backends.onnx_scorer import Int8Scorer, OnnxScorer
from wsbert.storage import cache_dir

FORMAT = 2  # part of the folder's name: another release makes its own
KEPT_MODELS = 3
logger = logging.getLogger(__name__)


def converted_scorer(name: str, digest: str, int8: bool) -> OnnxScorer:
    """A scorer for the model with this name and hash. The models used longest ago make way for a new one."""
    folder = cache_dir() / ("int8" if int8 else "onnx") / f"{FORMAT}-{digest[:32]}"
    return open_graphs(folder, partial(_convert, name, int8), partial(_read, name, folder, int8), KEPT_MODELS)


def _convert(name: str, int8: bool, draft: Path) -> None:
    if loading.whole_model_folder(name) is None:
        logger.info(
            "Fetching the %s model's encoder, and preparing it for this CPU. This is done once.", Path(name).name
        )
    from wsbert.stance.backends.onnx_export import write_onnx

    model, processor = loading.load(name)
    layout = processor.layout
    write_onnx(model, draft, int8)
    if not hasattr(processor, "knowledge_tokenizer") and processor.tokenizer.is_fast:
        processor.tokenizer.backend_tokenizer.save(str(draft / TOKENIZER), pretty=False)
    tokens = {key: value for key, value in vars(layout.vocabulary).items() if key != "tokenize"}
    settings = {key: value for key, value in vars(layout).items() if not isinstance(value, Vocabulary)}
    (draft / FACTS).write_text(json.dumps({"labels": model.config.labels, "tokens": tokens, "layout": settings}))


def _read(name: str, folder: Path, int8: bool) -> OnnxScorer:
    facts = json.loads((folder / FACTS).read_bytes())
    layout = _layout(folder, facts) if (folder / TOKENIZER).exists() else loading.load(name)[1].layout
    return (Int8Scorer if int8 else OnnxScorer)(folder, layout, facts["labels"])


def _layout(folder: Path, facts: dict) -> Layout:
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.no_truncation()  # Some encoders' files ask for these.
    tokenizer.no_padding()
    words = Vocabulary(
        lambda texts: [each.ids for each in tokenizer.encode_batch_fast(texts, add_special_tokens=False)],
        **facts["tokens"],
    )
    return Layout(vocabulary=words, knowledge_vocabulary=words, **facts["layout"])
