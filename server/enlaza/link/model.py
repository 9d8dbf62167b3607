"""The linker's fitted weights: a ranker, and a NIL classifier for each language and path."""

from pathlib import Path

import msgspec

from enlaza.document import Language, Route
from enlaza.errors import ModelError
from enlaza.inference.numeric import Logistic
from enlaza.link.features.definitions import FEATURE_NAMES
from enlaza.link.nil import NilClassifier
from enlaza.link.ranking.network import Network
from enlaza.link.ranking.trees import Trees
from enlaza.settings import NominalMethod, RankerName

FORMAT = 1

Classifiers = dict[Language, dict[Route, NilClassifier]]


class _Header(msgspec.Struct, frozen=True):
    format: int
    features: list[str]


class LinkerModel(_Header, frozen=True):
    version: str
    fitted_on: list[str]
    without: list[str]
    """What was switched off while it was fitted, and so stays off."""
    nil: Classifiers
    second_look: Classifiers
    """For a name that both paths have answered, each path's classifier that reads the other."""
    fallback_below: float
    """The native confidence under which the `fallback` mode asks for a translation."""
    nominals: dict[NominalMethod, Logistic]
    proposals: Logistic
    ranker: Trees | Network


def model_file(folder: Path, ranker: RankerName) -> Path:
    return folder / f"{ranker}.json"


def read_model(path: Path) -> LinkerModel:
    again = f"refit it with `enlaza train linker GOLD... --ranker {path.stem} --out {path.parent}`"
    try:
        content = path.read_bytes()
        if msgspec.json.decode(content, type=_Header) != _Header(FORMAT, FEATURE_NAMES):
            raise ModelError(f"{path} was fitted by another version of Enlaza; {again}")
        return msgspec.json.decode(content, type=LinkerModel)
    except (OSError, msgspec.DecodeError) as error:
        raise ModelError(f"cannot read the linker's weights ({error}); {again}") from error


def write_model(model: LinkerModel, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(msgspec.json.encode(model) + b"\n")
    partial.replace(path)
