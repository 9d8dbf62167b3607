"""Converting transformers models to CTranslate2's int8, the only step that needs torch."""

import ctypes
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enlaza.errors import ModelError
from enlaza.settings import Settings

_CUBLAS = "libcublas.so.12"


def runtime_options(settings: Settings) -> dict[str, Any]:
    """How CTranslate2 is to run a model."""
    import ctranslate2

    if settings.device == "cuda":
        if not ctranslate2.get_cuda_device_count():
            raise ModelError("there is no CUDA device that CTranslate2 can use; leave out --device")
        _load_cublas()
    # CTranslate2 stops at AVX2 unless it is told. From Ice Lake on, the tagger gains a fifth.
    if "AVX512_ICL" in np.show_config("dicts")["SIMD Extensions"].get("found", ()):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
    return {"device": settings.device, "compute_type": "int8", "intra_threads": settings.threads}


def _load_cublas() -> None:
    """CTranslate2 would look for it only at the first product, and not where pip puts it."""
    installed = (Path(folder, "nvidia/cublas/lib", _CUBLAS) for folder in sys.path)
    try:
        ctypes.CDLL(str(next(filter(Path.is_file, installed), _CUBLAS)))
    except OSError as error:
        raise ModelError(
            f"CTranslate2 needs {_CUBLAS}, of CUDA 12, whichever CUDA torch has; install it with "
            "`pip install nvidia-cublas-cu12`"
        ) from error


def hidden_states(output: Any) -> NDArray[np.float32]:
    """An encoder's last layer, wherever it was computed."""
    import ctranslate2

    states = output.last_hidden_state
    if states.device != "cpu":
        states = states.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
    return np.asarray(states)


def silence_transformers() -> None:
    """Its reports of unused weights would only alarm: we drop layers on purpose."""
    from transformers.utils import logging

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]


def convert_to_int8(model: Any, tokenizer: Any, out: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    with TemporaryDirectory(dir=out.parent) as saved:
        model.save_pretrained(saved)
        tokenizer.save_pretrained(saved)
        TransformersConverter(saved).convert(str(out), quantization="int8")


def convert_encoder(model: Any, tokenizer_file: Path, out: Path) -> None:
    from transformers import PreTrainedTokenizerFast

    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(tokenizer_file))  # type: ignore[no-untyped-call]
    tokenizer.unk_token = "[UNK]" if "[UNK]" in tokenizer.get_vocab() else "<unk>"
    convert_to_int8(model, tokenizer, out / "encoder")
    shutil.copyfile(tokenizer_file, out / "tokenizer.json")
