"""Runs a sentence model, which turns a text into a vector.

Its libraries are the extra `semantic`. They are slow to import, so only a load imports them.
"""

import hashlib
import os
import re
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memock.schemas.phrasing import one_line

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

Embed = Callable[[str], "NDArray[float32]"]
"""Gives a text's unit vector, which is read-only. Any thread may call it."""

_LIBRARIES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_EXAMPLE = "Xenova/all-MiniLM-L6-v2"
_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_USUAL_TOKENS = 512
"""For a tokenizer that does not give its model's length."""
_MOST_CHARACTERS = 20_000
_MOST_CACHED = 50_000

_loaded: dict[Path | str, Embed] = {}
_loading = threading.Lock()


class _Unusable(Exception):
    """The message says what is wrong with the model, and what to do."""


def load_model(name_or_folder: str | os.PathLike[str]) -> Embed:
    """A process loads each model once. Raises ValueError, with one line that says what to do."""
    try:
        source = _source(name_or_folder)
        with _loading:
            if source not in _loaded:
                _loaded[source] = _cached(_load(source))
            return _loaded[source]
    except _Unusable as error:
        raise ValueError(one_line(str(error))) from None


def _source(given: str | os.PathLike[str]) -> Path | str:
    """A folder, or else a name on Hugging Face."""
    # Unlike Path's methods, these raise nothing for an unknown ~user or a name that is too long.
    if os.path.isdir(folder := os.path.expanduser(given)):  # noqa: PTH111, PTH112
        return Path(folder).resolve()
    if isinstance(given, str) and _NAME.fullmatch(given):
        return given
    raise _Unusable(f"{folder!r} is not a folder; give a model's folder, or a name like {_EXAMPLE}")


def _load(source: Path | str) -> Embed:
    advice = """install the extra, with `pip install ".[semantic]"` in memock's clone"""
    if missing := [name for name in _LIBRARIES if not find_spec(name)]:
        raise _Unusable(f"it needs {', '.join(missing)}; {advice}")
    try:
        return _open(*model_files(source))
    except ImportError as error:  # such as a release that the extra does not allow
        raise _Unusable(f"{error}; {advice}") from None


def model_files(source: Path | str) -> tuple[Path, Path]:
    """The tokenizer and the weights, in a folder or in Hugging Face's cache."""
    find = _in_folder if isinstance(source, Path) else _on_hub
    if (tokenizer := find(str(source), _TOKENIZER)) and (weights := find(str(source), *_WEIGHTS)):
        return tokenizer, weights
    lacking = f"any of {', '.join(_WEIGHTS)}" if tokenizer else _TOKENIZER
    raise _Unusable(f"{source} does not have {lacking}; use an ONNX model, like {_EXAMPLE}")


def _in_folder(folder: str, *files: str) -> Path | None:
    paths = (Path(folder, file) for file in files)
    return next(filter(os.path.isfile, paths), None)


def _on_hub(name: str, *files: str) -> Path | None:
    """The first of the files that the model has. If one is in the cache, no request is made."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub
    from huggingface_hub import errors

    try:
        for file in files:
            if isinstance(path := hub.try_to_load_from_cache(name, file), str):
                return Path(path)
        for file in files:
            try:
                # This fails at once with no network, where a download would retry for 20 seconds.
                hub.get_hf_file_metadata(hub.hf_hub_url(name, file))
            except errors.EntryNotFoundError:
                continue
            print(f"memock: downloading {file} of {name} from Hugging Face", file=sys.stderr)
            return Path(hub.hf_hub_download(name, file))
    except Exception as error:  # the hub's, its HTTP client's, or the disk's
        status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
        if status in (401, 403, 404) or isinstance(error, errors.HFValidationError):
            problem = f"{name} is not a folder, or a model that Hugging Face lets you download"
            raise _Unusable(f"{problem}; check the name, or use {_EXAMPLE}") from None
        # Only the kind of error, since its message may hold a signed URL or a proxy's password.
        cause = f"HTTP {status}" if status else type(error).__name__
        advice = "check the network and the disk, or give a folder that has the model"
        raise _Unusable(f"cannot download {name} from Hugging Face ({cause}); {advice}") from None
    return None


def _open(tokenizer_file: Path, weights: Path) -> Embed:
    # Without this, importing ONNX Runtime starts an uploader of telemetry.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import numpy as np
    import onnxruntime
    import tokenizers

    onnxruntime.disable_telemetry_events()  # in case this process had imported it already
    options = onnxruntime.SessionOptions()
    # The same text must give the same bytes. More threads would add in another order, and in a
    # batch, a quantized model scales each text by the others.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4  # it would print each error that it raises

    def embed(text: str) -> "NDArray[float32]":
        ids = np.array([encode(text).ids], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        tokens = session.run(None, {name: known[name] for name in known.keys() & inputs})[0]
        if tokens.shape[:-1] != ids.shape:
            raise ValueError("it does not give a vector for each token")
        # The sum has the direction of the mean, and is defined for no tokens too.
        vector: NDArray[float32] = tokens[0].sum(axis=0, dtype=np.float32)
        vector /= np.linalg.norm(vector) or 1
        vector.flags.writeable = False
        return vector

    file = tokenizer_file
    try:
        encode = _encoder(tokenizers, file)
        file = weights
        session = onnxruntime.InferenceSession(
            file, options, providers=["CPUExecutionProvider"], enable_fallback=False
        )
        inputs = {each.name for each in session.get_inputs()}
        for text in ("", "a " * (_MOST_CHARACTERS // 2)):  # to fail now, and not in a request
            embed(text)
    except Exception as error:  # the libraries' errors have no narrower base
        cause = one_line(" ".join(str(error).replace(str(file), file.name).split()), 160)
        advice = f"delete {file.resolve()} and download it again, or use {_EXAMPLE}"
        problem = f"{file.name} is damaged, or is not a sentence model's ({cause})"
        raise _Unusable(f"{problem}; {advice}") from None
    return embed


def _encoder(tokenizers: Any, file: Path) -> Any:
    """Cuts a text into no more tokens than the model takes, and adds no padding."""
    tokenizer = tokenizers.Tokenizer.from_file(str(file))
    if not tokenizers.__version__.startswith("0."):
        tokenizer.truncation = tokenizer.truncation or tokenizers.Truncation(_USUAL_TOKENS)
        return partial(tokenizer.compile().encode, padding=None)
    tokenizer.no_padding()
    if not tokenizer.truncation:
        tokenizer.enable_truncation(_USUAL_TOKENS)
    return tokenizer.encode


def _cached(embed: Embed) -> Embed:
    """Keeps the vectors of the texts that were used last, by a hash of each text."""
    vectors: OrderedDict[bytes, NDArray[float32]] = OrderedDict()
    lock = threading.Lock()

    def cached(text: str) -> "NDArray[float32]":
        start = text[:_MOST_CHARACTERS].encode(errors="replace")
        key = hashlib.blake2b(start, digest_size=16).digest()
        with lock:
            if key not in vectors:
                vectors[key] = embed(start.decode())
                if len(vectors) > _MOST_CACHED:
                    vectors.popitem(last=False)
            vectors.move_to_end(key)
            return vectors[key]

    return cached
