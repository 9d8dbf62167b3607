"""Fitting the clusterer's pair classifier."""

from pathlib import Path

import msgspec

from enlaza.cluster.pairs import FEATURE_NAMES, PairClassifier
from enlaza.inference.numeric import Logistic
from enlaza.loading import load_pipeline
from enlaza.settings import Settings
from enlaza.training.clusterer.documents import linked_documents
from enlaza.training.clusterer.examples import Pairs, Recipe, gather_pairs
from enlaza.training.logistic import fit_logistic
from enlaza.training.recipes import read_recipe

_FOR = (
    "same_link sure_same_link same_phrase terms shared_terms nearby_terms entities terms_if_vague "
    "entities_if_vague"
)
_AGAINST = "other_link other_phrase spelling_gap doubtful_translation"
_SIGNS = dict.fromkeys(_FOR.split(), 1) | dict.fromkeys(_AGAINST.split(), -1)
"""What two items share never counts against a match, whatever the made namesakes suggest."""


def train_clusterer(recipe_file: Path, data: Path, out: Path, settings: Settings) -> None:
    recipe = read_recipe(recipe_file, Recipe)
    pipeline = load_pipeline(settings)
    sources = [[name] for name in recipe.gold] + [recipe.translations]
    linked = [
        one
        for names in filter(None, sources)
        for one in linked_documents([data / name for name in names], pipeline, settings.cache)
    ]
    classifier = _fitted(gather_pairs(linked, recipe, pipeline), recipe)
    out.mkdir(parents=True, exist_ok=True)
    (out / "weights.json").write_bytes(msgspec.json.format(msgspec.json.encode(classifier)) + b"\n")


def _fitted(pairs: Pairs, recipe: Recipe) -> PairClassifier:
    rows, same, weights = pairs.rows, pairs.same, pairs.weights
    people, others = (
        fit_logistic(rows[at], same[at], FEATURE_NAMES, Logistic({}), 0.5, weights[at], _SIGNS)
        for at in (pairs.people == 1, pairs.people == 0)
    )
    return PairClassifier(recipe.version, people, others, recipe.threshold)
