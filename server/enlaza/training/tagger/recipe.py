"""The file that says how the tagger is trained."""

from pathlib import Path

import msgspec

from enlaza.errors import ModelError
from enlaza.inference.hub import BaseModel
from enlaza.training.tagger.augmentation import Noise
from enlaza.training.tagger.corpora import Corpus


class Stage(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    learning_rate: float
    batch_pieces: int
    labelled_pieces: int = 0
    """How many word pieces to draw from the corpora."""
    texts: dict[str, int] = {}
    """How many to draw from each file of unlabelled text."""
    passes: int = 1
    """Over the unlabelled text."""
    most_steps: int | None = None
    """Stop after so many batches, even if some are left."""
    noise: dict[str, float] = {}
    """Rates that replace the recipe's."""


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A path that starts with `{data}` is in the data folder, and any other beside the recipe."""

    version: str
    seed: int
    base: BaseModel
    teacher: str
    width: int
    neurons: int
    """In each feed-forward layer."""
    rounding_step: float
    kb: str
    corpora: list[Corpus]
    imitation: Stage
    """The narrow tagger learns to imitate the teacher's states."""
    teaching: Stage
    """The teacher learns from the corpora, and keeps to what it made of text before."""
    tuning: Stage
    """The narrow tagger learns from the corpora, and from what the teacher now makes of text."""
    noise: Noise = Noise()
    well_known: str | None = None
    """Lists of entities with their categories."""


def files_matching(pattern: str, recipe_file: Path, data: Path) -> list[Path]:
    path = recipe_file.parent / pattern.replace("{data}", str(data.absolute()))
    if not (files := sorted(path.parent.glob(path.name))):
        raise ModelError(f"{recipe_file} names {pattern}, but there is no {path}")
    return files
