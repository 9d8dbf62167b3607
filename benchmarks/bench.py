"""What the accuracy tables share: cross-validated clients, and writing scores."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from benchmarks.corpora import Corpora
from enlaza.document import Language, Span
from enlaza.inference.cache import built_once, fingerprint
from enlaza.inference.shipped import shipped
from enlaza.library import Enlaza
from enlaza.link.model import LinkerModel, model_file, read_model, write_model
from enlaza.loading import load_pipeline, load_recognizer
from enlaza.pipeline import Pipeline
from enlaza.recognize.recognizer import Found
from enlaza.settings import RankerName, Settings
from enlaza.steps import Steps, finish
from enlaza.text.sentences import Window
from enlaza.training.gold import FOLDS, fold_of
from enlaza.training.linker.train import LinkerTrainer
from enlaza_client import Options, Result
from enlaza_client.evaluation.alignment import Gold
from enlaza_client.evaluation.run import Evaluation, as_document, evaluate, predict
from enlaza_client.evaluation.scores import NAMES, Score
from enlaza_client.formats.labelled import read_labelled
from enlaza_client.labels import as_labelled

Rows = Iterator[Sequence[str]]
NATIVE = Options("off")


class _Remembering:
    """The tables link the same texts many times, and need tag them only once."""

    def __init__(self, settings: Settings) -> None:
        tagger = load_recognizer(settings)
        self.info = tagger.info
        self._found = cache(lambda *asked: finish(tagger.recognize(*asked)))

    def recognize(self, window: Window, lang: Language, given: Sequence[Span]) -> Steps[Found]:
        yield
        return self._found(window, lang, tuple(given))


class Bench:
    def __init__(self, corpora: Corpora) -> None:
        self.corpora = corpora
        self.settings = Settings(kb=corpora.kb())
        self._recognizer = _Remembering(self.settings)
        self.pipeline = self._pipeline(self.settings)
        self.client = Enlaza(self.pipeline, self.settings)

    def run(self, golds: Sequence[Gold], given: bool = False) -> Evaluation:
        """With the shipped weights."""
        return evaluated(golds, predict(self.client, golds, Options(), given), given)

    def client_with(self, settings: Settings) -> Enlaza:
        return Enlaza(self._pipeline(settings), settings)

    def held_out(
        self,
        golds: Sequence[Gold],
        options: Options,
        given: bool = True,
        settings: Settings | None = None,
    ) -> list[Result]:
        """Link each document with weights that were fitted without it."""
        settings = settings or self.settings
        whole = self.pipeline if settings is self.settings else self._pipeline(settings)
        clients = [Enlaza(_with_model(whole, m), settings) for m in self._folds(settings)]
        unseen = Enlaza(whole, settings)
        return [
            result
            for gold in golds
            for client in [
                clients[fold_of(gold.document.id)]
                if gold.document.id in self._fitted_on
                else unseen
            ]
            for result in client.link([as_document(gold.document, given)], options)
        ]

    def _pipeline(self, settings: Settings) -> Pipeline:
        return replace(load_pipeline(settings), recognizer=self._recognizer)

    def _training_files(self, ranker: RankerName) -> list[Path]:
        names = read_model(model_file(shipped("linker"), ranker)).fitted_on
        return [next(self.corpora.data.glob(f"linking*/{name}")) for name in names]

    @cached_property
    def _fitted_on(self) -> set[str]:
        files = self._training_files(self.settings.ranker)
        return {document.id for file in files for document in read_labelled(file)}

    def _folds(self, settings: Settings) -> list[LinkerModel]:
        def fit(out: Path) -> None:
            trainer = LinkerTrainer(
                replace(self.settings, ranker=settings.ranker), from_scratch=True
            )
            fitted = trainer.fit(self._training_files(settings.ranker), cross_validate=True)
            for fold, model in enumerate(fitted.without_fold):
                write_model(model, out / f"{fold}.json")

        version = fingerprint([model_file(shipped("linker"), settings.ranker)])
        folder = built_once(settings.cache / f"folds-{version}", fit)
        return [read_model(folder / f"{fold}.json") for fold in range(FOLDS)]


def _with_model(pipeline: Pipeline, model: LinkerModel) -> Pipeline:
    return replace(pipeline, linker=pipeline.linker.with_model(model))


def evaluated(golds: Sequence[Gold], results: Sequence[Result], given: bool = True) -> Evaluation:
    if failed := [result for result in results if result.error]:
        raise RuntimeError(f"{failed[0].id} failed: {failed[0].error}")
    return evaluate(golds, map(as_labelled, results), given)


def score(run: Evaluation, measure: str, part: str = NAMES) -> Score:
    return run.slices[part].scores[measure]


def figure(run: Evaluation, measure: str, part: str = NAMES) -> str:
    return f"{100 * score(run, measure, part).f1:.1f}"


def interval(run: Evaluation, measure: str, part: str = NAMES) -> str:
    found = score(run, measure, part)
    return f"{100 * found.f1:.1f} ({100 * found.low:.0f} to {100 * found.high:.0f})"
