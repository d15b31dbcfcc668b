"""A small model that places sentences with a like meaning near each other. It is optional."""

import logging
import os
import time
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from triage.errors import TriageError, missing_extra
from triage.meaning.word_index import Vectors

SETTING = "TRIAGE_SENTENCE_MODEL"  # A folder, or `off`.
REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_TOKENIZER, _NETWORK = "tokenizer.json", "onnx/model_quantized.onnx"
_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub")
_RETRY_SECONDS = 3600  # Many users cannot reach the hub, and must not wait for it each time.
log = logging.getLogger(__name__)


class SentenceModel:
    def __init__(self, folder: Path) -> None:
        import onnxruntime  # type: ignore[import-untyped]
        from tokenizers import Tokenizer

        network = next(filter(Path.is_file, [folder / Path(_NETWORK).name]), folder / _NETWORK)
        tokenizer = Tokenizer.from_file(folder / _TOKENIZER)
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The server has a process for each core.
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self.version = f"{REVISION} {network.stat().st_size}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One at a time: a quantised network's result would depend on the rest of its batch."""
        vectors = np.array([self._embed(text) for text in texts], np.float32)
        units: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return units

    def _embed(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: Vectors = self._session.run(None, {"input_ids": ids, **inputs})[0][0].mean(axis=0)
        return mean


def sentence_model() -> SentenceModel | None:
    """None where words alone must do. Raises TriageError if a folder that was named is unusable."""
    return _load(os.environ.get(SETTING, ""))


@cache
def _load(setting: str) -> SentenceModel | None:
    if setting == "off":
        return None
    try:
        if not all(map(find_spec, _LIBRARIES)):
            raise ImportError(f"it needs {missing_extra('meaning')}")
        return SentenceModel(Path(setting).expanduser() if setting else _downloaded())
    except Exception as error:  # Each of the three libraries has errors of its own.
        reason = str(error).strip().partition("\n")[0][:200]
        if setting:
            raise TriageError(
                f"{SETTING} names {setting}, which cannot be used: {reason}"
            ) from None
        log.warning("triage: matching by words alone, without the sentence model (%s)", reason)
        return None


def _downloaded() -> Path:
    folder = user_cache_path("darknet-triage") / f"sentence-model-{REVISION[:12]}"
    missing = [name for name in (_TOKENIZER, _NETWORK) if not (folder / name).is_file()]
    if not missing:
        return folder
    failed = folder / "download-failed"
    if failed.exists() and time.time() - failed.stat().st_mtime < _RETRY_SECONDS:
        raise OSError("its download failed within the last hour")
    from huggingface_hub import hf_hub_download

    log.warning("triage: downloading %s from huggingface.co, once (23 MB)", REPOSITORY)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # It tells of every retry.
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for name in missing:
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=folder)
    except Exception as error:
        failed.touch()
        raise OSError(f"its download failed: {type(error).__name__}") from None
    return folder
