"""Converting transformers models to CTranslate2's int8. Only this step needs torch."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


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
