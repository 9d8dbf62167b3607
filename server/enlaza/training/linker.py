"""Fitting the ranker, the NIL classifiers and their thresholds."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import msgspec
import numpy as np
from msgspec.structs import replace
from sklearn.linear_model import LogisticRegression

from enlaza.document import Language, Route, Vote
from enlaza.inference.shipped import shipped
from enlaza.link.features import FEATURE_NAMES
from enlaza.link.linker import decide, top_ranked
from enlaza.link.model import NIL_FEATURE_NAMES, Linear, LinkerModel, NilClassifier, nil_features
from enlaza.loading import open_kb
from enlaza.progress import track
from enlaza.recognize.tagger import Tagger
from enlaza.settings import Settings
from enlaza.training.linking_examples import Example, linking_examples
from enlaza.translate.names import NameTranslator
from enlaza.translate.vote import vote
from enlaza_client.gold import read_gold

_GROUPS = [
    *((lang, Route.NATIVE) for lang in Language),
    *((lang, Route.TRANSLATED) for lang in (Language.ES, Language.ZH)),
]
# How far one group's weights may stray from those that all share. Some groups have little data.
_GROUP_FREEDOM = 0.4
_THRESHOLDS = [round(step / 20, 2) for step in range(6, 20)]


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: str
    gold: list[str]


def train_linker(recipe_file: Path, data: Path, out: Path, settings: Settings) -> None:
    recipe = msgspec.toml.decode(recipe_file.read_bytes(), type=Recipe)
    kb = open_kb(settings)
    tagger = Tagger(shipped("tagger"), settings)
    translator = NameTranslator(shipped("translator"), settings)
    documents = [document for name in recipe.gold for document in read_gold(data / name)]
    examples = [
        example
        for document in track(documents, "Weighing candidates", "documents")
        for example in linking_examples(document, kb, tagger, translator)
    ]
    model = fit_linker(examples, recipe.version)
    out.mkdir(parents=True, exist_ok=True)
    (out / "weights.json").write_bytes(msgspec.json.format(msgspec.json.encode(model)) + b"\n")


def fit_linker(examples: Sequence[Example], version: str) -> LinkerModel:
    ranker = _fit_ranker(examples)
    nil: dict[Language, dict[Route, NilClassifier]] = {lang: {} for lang in Language}
    # Native first: the translated threshold is the one that serves the vote best.
    for (lang, path), logit in _fit_nil(examples, ranker).items():
        ours = [e for e in examples if e.lang is lang and path in e.paths]
        nil[lang][path] = max(
            (_with_mean(NilClassifier(logit, at, 0), ranker, ours, path) for at in _THRESHOLDS),
            key=lambda option: _right(ours, ranker, {**nil[lang], path: option}),
        )

    def right_with(bound: float) -> int:
        return sum(
            _right([e for e in examples if e.lang is lang], ranker, nil[lang], bound)
            for lang in (Language.ES, Language.ZH)
        )

    return LinkerModel(version, ranker, nil, fallback_below=max(_THRESHOLDS, key=right_with))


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


def _with_mean(
    nil: NilClassifier, ranker: Linear, examples: Sequence[Example], path: Route
) -> NilClassifier:
    links = [(decide(ranker, nil, path, e.paths[path]).link, e.mentions) for e in examples]
    confidences = [link.confidence for link, count in links if link for _ in range(count)]
    return replace(nil, mean_confidence=round(fmean(confidences or [nil.threshold]), 4))


def _right(
    examples: Sequence[Example],
    ranker: Linear,
    nil: dict[Route, NilClassifier],
    fallback_below: float = 2,
) -> int:
    """How many examples the vote of these classifiers gets right."""
    right = 0
    for example in examples:
        votes: dict[Route, Vote] = {
            path: decide(ranker, nil[path], path, weighed)
            for path, weighed in example.paths.items()
            if path in nil
        }
        native = votes[Route.NATIVE]
        is_sure = native.link and native.link.confidence >= fallback_below
        link = vote(native, None if is_sure else votes.get(Route.TRANSLATED))
        right += example.is_right(link and link.kb_id)
    return right
