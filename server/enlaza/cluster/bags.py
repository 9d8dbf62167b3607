"""Weighted sets of terms, packed small enough to keep a million of them."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from enlaza.inference.numeric import Array
from enlaza.kb.tables import among, key_of

Bag = bytes
"""Entries of a term's hash and its weight, the heaviest first."""

_ENTRY = np.dtype([("term", "<u4"), ("weight", "<f2")])
_FEW = 24


@lru_cache(100_000)
def term_hash(term: str) -> int:
    return key_of(term) & 0xFFFFFFFF


def bag_of(weights: Mapping[str, float], most: int) -> Bag:
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:most]
    return np.array([(term_hash(term), weights[term]) for term in heaviest], _ENTRY).tobytes()


def size_of(bag: Bag) -> int:
    return len(bag) // _ENTRY.itemsize


def heaviest_terms(bag: Bag, count: int) -> list[int]:
    hashes: list[int] = np.frombuffer(bag, _ENTRY)["term"][:count].tolist()
    return hashes


def cosines(bags: Sequence[Bag], own: Sequence[Collection[int]]) -> tuple[Array, Array]:
    """The weighted and the binary cosine of each two bags. Each leaves out its `own` terms."""
    entries = np.frombuffer(b"".join(bags), _ENTRY)
    rows = np.repeat(np.arange(len(bags)), [*map(size_of, bags)])
    left_out = np.array(sorted(row << 32 | t for row, terms in enumerate(own) for t in terms))
    kept = ~among(rows << 32 | entries["term"], left_out)
    rows, weights = rows[kept], entries["weight"][kept].astype(np.float64)
    terms, columns = np.unique(entries["term"][kept], return_inverse=True)

    def cosine(values: Array) -> Array:
        values = values / np.sqrt(np.bincount(rows, values**2))[rows]
        if len(bags) > _FEW:
            sparse = csr_array((values, (rows, columns)), (len(bags), len(terms)))
            return np.asarray((sparse @ sparse.T).toarray())
        dense = np.zeros(
            (len(bags), len(terms))
        )  # Most groups are too small to repay a sparse one.
        dense[rows, columns] = values
        return np.asarray(np.einsum("it,jt->ij", dense, dense))

    return cosine(weights), cosine(np.ones(len(weights)))
