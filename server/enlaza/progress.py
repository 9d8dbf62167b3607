"""Progress bars on standard error, drawn only on a terminal."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def track(items: Iterable[T], description: str, unit: str, total: int | None = None) -> Iterator[T]:
    # tqdm, so that our bars match those that huggingface_hub draws for downloads.
    yield from tqdm(items, description, total, leave=False, unit=f" {unit}", disable=None)
