"""Reading the TOML files that say how a model is trained."""

from pathlib import Path
from typing import TypeVar

import msgspec

from enlaza.errors import ModelError

T = TypeVar("T")


def read_recipe(path: Path, type_: type[T]) -> T:
    try:
        return msgspec.toml.decode(path.read_text("utf-8-sig"), type=type_)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ModelError(f"{path} is not a valid recipe: {error}") from error
