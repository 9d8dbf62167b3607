"""Fitting the ranker, the NIL classifiers with their calibration, and the nominal classifiers."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from msgspec import structs

from enlaza.document import Kind
from enlaza.errors import ModelError
from enlaza.inference.shipped import shipped
from enlaza.link.features.definitions import FEATURE_NAMES
from enlaza.link.linker import Linker
from enlaza.link.model import FORMAT, LinkerModel, model_file, read_model, write_model
from enlaza.link.ranking.ranker import ranked
from enlaza.link.switches import checked_switches
from enlaza.loading import load_classifier, load_recognizer, load_vectorizer, open_kb
from enlaza.pipeline import Pipeline
from enlaza.progress import track
from enlaza.settings import NominalMethod, Settings
from enlaza.steps import chunks, finish
from enlaza.training.gold import FOLDS, as_document, fold_of, gold_in_view
from enlaza.training.linker.examples import Example, ExampleMaker
from enlaza.training.linker.nil import Scored, fit_nil
from enlaza.training.linker.nominals import NominalExample, fit_nominals, nominal_examples
from enlaza.training.linker.rankers import fit_network, fit_trees
from enlaza.translate.names import NameTranslator
from enlaza.translate.path import Translation
from enlaza_client.formats.labelled import read_labelled
from enlaza_client.labels import Labelled

log = logging.getLogger(__name__)

VERSION = "2"
_METHODS: tuple[NominalMethod, ...] = get_args(NominalMethod)
_LEAST_LINKED = 10


@dataclass(frozen=True, slots=True)
class Fitted:
    model: LinkerModel
    without_fold: Sequence[LinkerModel]
    """For cross-validation, if it was asked for."""


def train_linker(gold: Sequence[Path], out: Path, settings: Settings, from_scratch: bool) -> None:
    fitted = LinkerTrainer(settings, from_scratch).fit(gold)
    write_model(fitted.model, model_file(out, settings.ranker))
    log.info("Wrote %s. Use it with --linker %s.", model_file(out, settings.ranker), out)


class LinkerTrainer:
    """Goes on from the settings' weights, since a few dozen documents cannot teach it everything.

    From scratch, it also hides parts of the KB, for weights that are to serve other KBs.
    """

    def __init__(self, settings: Settings, from_scratch: bool) -> None:
        weights = model_file(settings.linker or shipped("linker"), settings.ranker)
        self._start = None if from_scratch else read_model(weights)
        self._without = checked_switches([*settings.without, *getattr(self._start, "without", ())])
        self._fit_ranker: Any = fit_network if settings.ranker == "neural" else fit_trees
        self._kb, self._recognizer = open_kb(settings), load_recognizer(settings)
        self._translator = NameTranslator(shipped("translator"), settings)
        self._vectorizer = load_vectorizer(settings)

    def fit(self, gold: Sequence[Path], cross_validate: bool = False) -> Fitted:
        corpora = [read_labelled(path) for path in gold]
        examples = self.examples([document for corpus in corpora for document in corpus])
        scored, rankers = self._held_out(examples)

        def model(ranker: Any, scored: Scored) -> LinkerModel:
            names, without = [path.name for path in gold], sorted(self._without)
            return LinkerModel(
                FORMAT, FEATURE_NAMES, VERSION, names, without, *fit_nil(scored), {}, ranker
            )

        whole = model(self._ranker(examples), scored)
        nominals = self._nominal_examples(corpora, whole)
        folds = [
            self._with_nominals(
                model(ranker, [pair for pair in scored if fold_of(pair[0].document_id) != fold]),
                nominals,
                fold,
            )
            for fold, ranker in enumerate(rankers if cross_validate else ())
        ]
        return Fitted(self._with_nominals(whole, nominals, None), folds)

    def examples(self, documents: Sequence[Labelled]) -> list[Example]:
        if bare := [document.id for document in documents if document.text is None]:
            raise ModelError(f"the gold data has no text for {bare[0]!r}; use JSON Lines or NIF")
        ids = [m.kb_id for d in documents for m in d.mentions if m.kb_id and not m.is_nil]
        if unknown := [kb_id for kb_id in ids if not self._kb.by_id(kb_id)]:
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
        maker = ExampleMaker(
            self._kb, self._recognizer, self._translator, self._without, self._vectorizer
        )
        return [
            example
            for document in track(documents, "Describing candidates", "documents")
            for example in maker.examples(document, hide=self._start is None)
        ]

    def _ranker(self, examples: Sequence[Example]) -> Any:
        return self._fit_ranker(examples, self._start.ranker if self._start else None)

    def _held_out(self, examples: Sequence[Example]) -> tuple[Scored, list[Any]]:
        """Each example's scores from a ranker that has not seen it, and those rankers."""
        scored, rankers = [], []
        for fold in track(range(FOLDS), "Fitting", "folds"):
            others = [e for e in examples if fold_of(e.document_id) != fold]
            rankers.append(self._ranker(others or examples))
            for chunk in chunks([e for e in examples if fold_of(e.document_id) == fold], 200):
                scores = iter(ranked(rankers[-1], [w for e in chunk for w in e.paths.values()]))
                scored += [(e, {path: next(scores) for path in e.paths}) for e in chunk]
        return scored, rankers

    def _nominal_examples(
        self, corpora: Sequence[Sequence[Labelled]], model: LinkerModel
    ) -> dict[NominalMethod, list[NominalExample]]:
        linker = Linker(self._kb, model, (), self._vectorizer)
        pipeline = Pipeline(
            self._recognizer,
            linker,
            self._translator,
            self._translator,
            _METHODS[0],
            load_classifier(),
        )
        examples: dict[NominalMethod, list[NominalExample]] = {method: [] for method in _METHODS}
        for corpus in corpora:
            if any(m.kind == Kind.NOM and not m.is_nil for d in corpus for m in d.mentions):
                for gold in map(gold_in_view, track(corpus, "Linking nominals", "documents")):
                    found = finish(pipeline.find_mentions(as_document(gold)))
                    linked = finish(pipeline.link_names(found, Translation.OFF))
                    for method in _METHODS:
                        examples[method] += nominal_examples(gold, linked, linker.profiles, method)
        return examples

    def _with_nominals(
        self,
        model: LinkerModel,
        examples: dict[NominalMethod, list[NominalExample]],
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
