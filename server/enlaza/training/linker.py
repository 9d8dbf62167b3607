"""Fitting the ranker, the NIL classifiers and their thresholds."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression

from enlaza.document import Language, Route
from enlaza.inference.shipped import shipped
from enlaza.link.features import FEATURE_NAMES
from enlaza.link.linker import top_ranked
from enlaza.link.model import NIL_FEATURE_NAMES, Linear, LinkerModel, nil_features
from enlaza.loading import open_kb
from enlaza.progress import track
from enlaza.recognize.tagger import Tagger
from enlaza.settings import Settings
from enlaza.training.linking_examples import Example, linking_examples
from enlaza.training.recipes import read_recipe
from enlaza.training.thresholds import fit_thresholds
from enlaza.translate.names import NameTranslator
from enlaza_client.formats.labelled import read_labelled

_GROUPS = [
    *((lang, Route.NATIVE) for lang in Language),
    *((lang, Route.TRANSLATED) for lang in (Language.ES, Language.ZH)),
]
# How far one group's weights may stray from those that all share. Some groups have little data.
_GROUP_FREEDOM = 0.4


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: str
    gold: list[str]


def train_linker(recipe_file: Path, data: Path, out: Path, settings: Settings) -> None:
    recipe = read_recipe(recipe_file, Recipe)
    model = fit_linker(gather_examples(recipe, data, settings), recipe.version)
    out.mkdir(parents=True, exist_ok=True)
    (out / "weights.json").write_bytes(msgspec.json.format(msgspec.json.encode(model)) + b"\n")


def gather_examples(recipe: Recipe, data: Path, settings: Settings) -> list[Example]:
    kb = open_kb(settings)
    tagger = Tagger(shipped("tagger"), settings)
    translator = NameTranslator(shipped("translator"), settings)
    documents = [document for name in recipe.gold for document in read_labelled(data / name)]
    return [
        example
        for document in track(documents, "Weighing candidates", "documents")
        for example in linking_examples(document, kb, tagger, translator)
    ]


def fit_linker(examples: Sequence[Example], version: str) -> LinkerModel:
    ranker = _fit_ranker(examples)
    logits = _fit_nil(examples, ranker)
    return LinkerModel(version, ranker, *fit_thresholds(examples, ranker, logits))


def _fit_ranker(examples: Sequence[Example]) -> Linear:
    """Pairwise, as SUMMA's SVM-rank: each right candidate should outscore each wrong one."""
    differences = []
    for example in examples:
        for path, weighed in example.paths.items():
            if weighed.candidates and (right := example.right_candidates(path)).any():
                differences.append(weighed.features[right][0] - weighed.features[~right])
    pairs = np.concatenate(differences)
    fitted = LogisticRegression(fit_intercept=False, max_iter=1_000)
    fitted.fit(np.concatenate([pairs, -pairs]), [True] * len(pairs) + [False] * len(pairs))
    return Linear(dict(zip(FEATURE_NAMES, fitted.coef_[0].round(4).tolist(), strict=True)))


def _fit_nil(examples: Sequence[Example], ranker: Linear) -> dict[tuple[Language, Route], Linear]:
    """One logistic regression, with a shared copy of the features and one for each group."""
    width = len(NIL_FEATURE_NAMES) + 1
    rows, labels = [], []
    for example in examples:
        for path, weighed in example.paths.items():
            if weighed.candidates:
                scores = ranker.score(weighed.features, FEATURE_NAMES)
                features = nil_features(weighed.features, scores)
                group = 1 + _GROUPS.index((example.lang, path))
                for at in top_ranked(scores):
                    row = np.zeros((1 + len(_GROUPS), width))
                    row[0] = [*features[at], 1]
                    row[group] = _GROUP_FREEDOM * row[0]
                    rows.append(row.ravel())
                    labels.append(example.is_right(weighed.candidates[at].entity.id))
    fitted = LogisticRegression(fit_intercept=False, max_iter=2_000).fit(rows, labels)
    shared, *own = fitted.coef_.reshape(-1, width)
    logits = {}
    for key, offsets in zip(_GROUPS, own, strict=True):
        *weights, bias = (shared + _GROUP_FREEDOM * offsets).round(4).tolist()
        logits[key] = Linear(dict(zip(NIL_FEATURE_NAMES, weights, strict=True)), bias)
    return logits
