"""Fitting the categorizer on the list of well-known entities, and on a KB's records of them."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
from msgspec import structs
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

from enlaza.document import Language
from enlaza.inference.numeric import Array
from enlaza.inference.shipped import shipped
from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.sources.starter.well_known import read_well_known
from enlaza.link.background.categorizer import CLASSES, Categorizer, cues_of
from enlaza.training.tagger.keywords import category_by_keyword

_RECORDS_READ = 40_000
_RAREST_CUE = 3
_SMALLEST_WEIGHT = 0.15


def train_categorizer(kb: KnowledgeBase, out: Path) -> None:
    examples = [(cues_of(entity), CLASSES.index(name)) for entity, name in _examples(kb)]
    counts = Counter(cue for cues, _ in examples for cue in cues)
    kept = sorted(cue for cue, count in counts.items() if count >= _RAREST_CUE)
    columns = {cue: at for at, cue in enumerate(kept)}
    cells = [(n, columns[c]) for n, (cues, _) in enumerate(examples) for c in cues if c in columns]
    rows = csr_array((np.ones(len(cells)), tuple(np.array(cells).T)), (len(examples), len(kept)))
    targets = np.eye(len(CLASSES))[[label for _, label in examples]]
    # The list is mostly politicians, and an entity with no cues is not therefore one.
    sizes = targets.sum(axis=0) + 1
    fitted = _softmax_regression(rows, targets * (np.median(sizes) / sizes) ** 0.8)
    weights = {
        cue: large
        for cue, row in zip(kept, fitted.round(2).tolist(), strict=True)
        if (
            large := {c: w for c, w in zip(CLASSES, row, strict=True) if abs(w) >= _SMALLEST_WEIGHT}
        )
    }
    out.mkdir(parents=True, exist_ok=True)
    (out / "categories.json").write_bytes(msgspec.json.encode(Categorizer(weights)) + b"\n")


def _examples(kb: KnowledgeBase) -> Iterator[tuple[Entity, str]]:
    """Each entity also comes with less: many records have no description, or no type."""
    for number, (entity, name) in enumerate(_labelled(kb)):
        yield entity, name
        bare = structs.replace(
            entity, descriptions={}, text={}, type=entity.type if number % 3 else None
        )
        yield (bare if number % 7 else structs.replace(entity, type=None)), name
        if spanish := entity.descriptions.get(Language.ES):
            yield structs.replace(entity, descriptions={"es": spanish}), name


def _labelled(kb: KnowledgeBase) -> Iterator[tuple[Entity, str]]:
    """The list's rows and the KB's records of them, and then other records, by keyword."""
    for row in read_well_known(shipped("well-known")):
        for record in filter(None, (row, kb.resolve(row.id))):
            yield record, row.category or ""
    for entity in islice(kb.entities(), _RECORDS_READ):
        about = entity.descriptions.get(Language.EN, "")
        if entity.type == "OTHER":
            yield entity, "other"
        elif category := category_by_keyword(entity.type, entity.label, about):
            yield entity, str(category)


def _softmax_regression(rows: csr_array, targets: Array) -> Array:
    shape, weights = (rows.shape[1], targets.shape[1]), targets.sum(axis=1, keepdims=True)

    def loss(flat: Array) -> tuple[float, Array]:
        logs = log_softmax(rows @ flat.reshape(shape), axis=1)
        slope = rows.T @ (np.exp(logs) * weights - targets)
        return 0.1 * flat @ flat - (logs * targets).sum(), slope.ravel() + 0.2 * flat

    start = np.zeros(shape).ravel()
    fitted: Array = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
    return fitted.reshape(shape)
