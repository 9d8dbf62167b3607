"""Fitting the ranker, the NIL classifiers with their calibration, and the smaller classifiers."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from msgspec import structs

from enlaza.document import Document, Kind
from enlaza.errors import ModelError
from enlaza.inference.shipped import shipped
from enlaza.kb.index import KnowledgeBase
from enlaza.link.features.definitions import FEATURE_NAMES
from enlaza.link.model import FORMAT, LinkerModel, model_file, read_model, write_model
from enlaza.link.ranking.ranker import Ranker, ranked
from enlaza.link.ranking.trees import Trees
from enlaza.loading import kb_folder, load_pipeline, open_kb
from enlaza.progress import track
from enlaza.settings import NominalMethod, Settings
from enlaza.steps import chunks, finish
from enlaza.training.gold import FOLDS, as_document, fold_of, gold_in_view
from enlaza.training.linker.everyday import everyday_documents
from enlaza.training.linker.examples import WHOLE, Example, ExampleMaker
from enlaza.training.linker.nil import Decisions, Scored, fit_decisions
from enlaza.training.linker.nominals import NominalExample, fit_nominals, nominal_examples
from enlaza.training.linker.own_lists import own_list_examples
from enlaza.training.linker.proposals import (
    TRUST_THE_TAGGER,
    fit_proposals,
    marks_every_name,
    span_examples,
)
from enlaza.training.linker.rankers import fit_network, fit_trees
from enlaza.translate.path import Translation
from enlaza_client.formats.labelled import read_labelled
from enlaza_client.labels import Label, Labelled

log = logging.getLogger(__name__)

VERSION = "3"
_METHODS: tuple[NominalMethod, ...] = get_args(NominalMethod)
_LEAST_LINKED = 10
_NEURAL_TAKES_EVERY, _SMALL = 10, 1_000
"""From scratch it samples the larger corpora, since it has to encode every candidate."""
_UNFITTED = LinkerModel(
    FORMAT, FEATURE_NAMES, VERSION, [], [], {}, {}, 1, {}, TRUST_THE_TAGGER, Trees([], [], [])
)


@dataclass(frozen=True, slots=True)
class Fitted:
    model: LinkerModel
    accuracy: float
    """Cross-validated, on the gold names."""
    accuracy_before: float | None
    """That of the weights that it went on from."""
    without_fold: Sequence[LinkerModel]
    """If they were asked for."""


def train_linker(gold: Sequence[Path], out: Path, settings: Settings, from_scratch: bool) -> None:
    fitted, path = LinkerTrainer(settings, from_scratch).fit(gold), model_file(out, settings.ranker)
    write_model(fitted.model, path)
    before = fitted.accuracy_before
    if before is not None:
        log.info("Accuracy on the gold names before fitting: %.1f%%.", 100 * before)
    log.info("Accuracy after fitting, cross-validated: %.1f%%.", 100 * fitted.accuracy)
    if before is not None and fitted.accuracy <= before:
        log.warning("Wrote %s, but it is no better: keep the weights that you have.", path)
    else:
        log.info("Wrote %s. Use it with --linker %s.", path, out)


class LinkerTrainer:
    """Goes on from the settings' weights, since a few dozen documents cannot teach it everything.

    From scratch, it also hides parts of the KB and adds everyday texts and own lists, for weights
    that are to serve other KBs and texts.
    """

    def __init__(self, settings: Settings, from_scratch: bool) -> None:
        weights = model_file(settings.linker or shipped("linker"), settings.ranker)
        self._start = None if from_scratch else read_model(weights)
        self._pipeline = load_pipeline(settings, model=self._start or _UNFITTED)
        self._every = _NEURAL_TAKES_EVERY if settings.ranker == "neural" else 1
        self._folder = kb_folder(settings)
        self._starter = open_kb(replace(settings, kb=None)) if from_scratch else None
        self._fit_ranker: Any = fit_network if settings.ranker == "neural" else fit_trees

    def fit(self, gold: Sequence[Path], cross_validate: bool = False) -> Fitted:
        kb = self._pipeline.linker.kb
        corpora = [[_with_current_ids(d, kb) for d in read_labelled(path)] for path in gold]
        self._check([document for corpus in corpora for document in corpus])
        if not self._start:
            corpora.append([*everyday_documents(self._pipeline)])
            corpora = [corpus[:: self._every if len(corpus) > _SMALL else 1] for corpus in corpora]
        maker = ExampleMaker(self._pipeline, self._starter)
        documents = track([d for corpus in corpora for d in corpus], "Reading", "documents")
        examples = [example for document in documents for example in maker.examples(document)]
        if not self._start:
            examples += own_list_examples(self._pipeline, self._folder, self._every)
        return self.fit_examples(examples, corpora, [path.name for path in gold], cross_validate)

    def fit_examples(
        self,
        examples: Sequence[Example],
        corpora: Sequence[Sequence[Labelled]],
        names: list[str],
        cross_validate: bool,
    ) -> Fitted:
        scored, rankers = self._held_out(examples)
        proposals = self._start.proposals if self._start else self._proposals(corpora)

        def model(ranker: Any, d: Decisions) -> LinkerModel:
            without = sorted(self._pipeline.linker.without)
            deciding = d.nil, d.second_look, d.fallback_below
            return LinkerModel(
                FORMAT, FEATURE_NAMES, VERSION, names, without, *deciding, {}, proposals, ranker
            )

        whole = model(self._ranker(examples), fit_decisions(scored))
        with_nominals = partial(self._with_nominals, self._nominal_examples(corpora, whole))
        folds = [
            with_nominals(model(ranker, fit_decisions(others)), fold)
            for fold, ranker in enumerate(rankers if cross_validate else ())
            for others in [[pair for pair in scored if fold_of(pair[0].document_id) != fold]]
        ]
        start = self._start
        before = _accuracy(start, [*_scored(start.ranker, examples)]) if start else None
        return Fitted(with_nominals(whole, None), _accuracy(whole, scored), before, folds)

    def _check(self, documents: Sequence[Labelled]) -> None:
        if bare := [document.id for document in documents if document.text is None]:
            raise ModelError(f"the gold data has no text for {bare[0]!r}; use JSON Lines or NIF")
        ids = [m.kb_id for d in documents for m in d.mentions if m.kb_id and not m.is_nil]
        if unknown := [kb_id for kb_id in ids if not self._pipeline.linker.kb.by_id(kb_id)]:
            log.warning(
                "%d of %d gold links, such as %r, are not in the KB, and count as NIL.",
                len(unknown),
                len(ids),
                unknown[0],
            )
        if len(ids) - len(unknown) < _LEAST_LINKED:
            raise ModelError(
                f"the gold data has {len(ids) - len(unknown)} links into this KB, and fitting "
                f"takes at least {_LEAST_LINKED}; check its `kb_id`s, and --kb"
            )

    def _ranker(self, examples: Sequence[Example]) -> Any:
        return self._fit_ranker(examples, self._start.ranker if self._start else None)

    def _held_out(self, examples: Sequence[Example]) -> tuple[Scored, list[Any]]:
        """Each example's scores from a ranker that has not seen it, and those rankers."""
        scored: list[Any] = []
        rankers = []
        for fold in track(range(FOLDS), "Fitting", "folds"):
            others = [e for e in examples if fold_of(e.document_id) != fold]
            rankers.append(self._ranker(others or examples))
            scored += _scored(rankers[-1], [e for e in examples if fold_of(e.document_id) == fold])
        return scored, rankers

    def _recognized(self, corpus: Sequence[Labelled]) -> Iterator[tuple[Labelled, Document]]:
        for gold in map(gold_in_view, track(corpus, "Tagging", "documents")):
            yield gold, finish(self._pipeline.find_mentions(as_document(gold)))

    def _proposals(self, corpora: Sequence[Sequence[Labelled]]) -> Any:
        whole = [document for corpus in filter(marks_every_name, corpora) for document in corpus]
        profiles = self._pipeline.linker.profiles
        return fit_proposals([span_examples(*pair, profiles) for pair in self._recognized(whole)])

    def _nominal_examples(
        self, corpora: Sequence[Sequence[Labelled]], model: LinkerModel
    ) -> dict[NominalMethod, list[NominalExample]]:
        linker = self._pipeline.linker.with_model(model)
        pipeline = replace(self._pipeline, linker=linker)
        examples: dict[NominalMethod, list[NominalExample]] = {method: [] for method in _METHODS}
        for corpus in corpora:
            if any(m.kind == Kind.NOM and not m.is_nil for d in corpus for m in d.mentions):
                for gold, found in self._recognized(corpus):
                    linked = finish(pipeline.link_names(found, Translation.OFF))
                    for method in _METHODS:
                        examples[method] += nominal_examples(gold, linked, linker.profiles, method)
        return examples

    def _with_nominals(
        self,
        examples: dict[NominalMethod, list[NominalExample]],
        model: LinkerModel,
        fold: int | None,
    ) -> LinkerModel:
        nominals = {
            method: fit_nominals(
                [example for example in examples[method] if fold_of(example.document_id) != fold],
                self._start.nominals[method] if self._start else None,
            )
            for method in _METHODS
        }
        return structs.replace(model, nominals=nominals)


def _with_current_ids(gold: Labelled, kb: KnowledgeBase) -> Labelled:
    """Gold data may name an entity by an id that the KB has only in `same_as`."""

    def current(label: Label) -> Label:
        if not label.kb_id:
            return label
        written = label.kb_id, *label.alt_ids
        ids = [entity.id if (entity := kb.resolve(id_)) else id_ for id_ in written]
        kb_id, *alt_ids = dict.fromkeys([*ids, *written])
        return structs.replace(label, kb_id=kb_id, alt_ids=tuple(alt_ids))

    return structs.replace(gold, mentions=tuple(map(current, gold.mentions)))


def _scored(ranker: Ranker, examples: Sequence[Example]) -> Iterator[Any]:
    for chunk in chunks(examples, 50):
        scores = iter(ranked(ranker, [rows for e in chunk for rows in e.paths.values()]))
        yield from ((example, {path: next(scores) for path in example.paths}) for example in chunk)


def _accuracy(model: LinkerModel, scored: Scored) -> float:
    decisions = Decisions(model.nil, model.second_look, model.fallback_below)
    outcomes = [
        example.is_answered_by(link)
        for example, scores in scored
        if example.view is WHOLE
        for votes in [decisions.votes(example, scores)]
        for link in [decisions.link(example.lang, votes, model.fallback_below)] * example.mentions
    ]
    return sum(outcomes) / len(outcomes)
