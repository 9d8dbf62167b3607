"""Putting a pipeline together from its settings."""

import gc
import logging
from dataclasses import replace
from pathlib import Path

from enlaza.cluster.pairs import PairClassifier, read_classifier
from enlaza.inference.cache import fingerprint
from enlaza.inference.sentence_encoder import SentenceEncoder
from enlaza.inference.shipped import ModelInfo, shipped
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.live import LiveKb
from enlaza.kb.sources.starter import starter_kb
from enlaza.link.background.well_known import WellKnown
from enlaza.link.features.vectors import Vectorizer
from enlaza.link.linker import Linker
from enlaza.link.model import LinkerModel, model_file, read_model
from enlaza.link.switches import checked_switches
from enlaza.pipeline import Pipeline
from enlaza.recognize.recognizer import Recognizer
from enlaza.recognize.stanza import StanzaRecognizer
from enlaza.recognize.tagger import Tagger
from enlaza.settings import Settings
from enlaza.translate.engines import load_engines
from enlaza.translate.names import NameTranslator
from enlaza.translate.sentences import SentenceTranslator
from enlaza.websearch.wiki import Wiki

log = logging.getLogger(__name__)

_ALLOCATIONS_A_COLLECTION = 50_000
"""At Python's 700, the garbage collector keeps walking the linker's caches, and finds nothing."""


def kb_folder(settings: Settings) -> Path:
    return settings.kb or starter_kb(settings.cache)


def open_kb(settings: Settings) -> KnowledgeBase:
    return KnowledgeBase(kb_folder(settings))


def live_kb(settings: Settings) -> LiveKb:
    return LiveKb(kb_folder(settings))


class LivePipeline:
    """The pipeline with the latest version of its KB."""

    def __init__(self, settings: Settings) -> None:
        self._kb = live_kb(settings)
        self._pipeline = load_pipeline(settings, self._kb())

    def __call__(self) -> Pipeline:
        if (kb := self._kb()) is not self._pipeline.linker.kb:
            self._pipeline = replace(self._pipeline, linker=self._pipeline.linker.with_kb(kb))
        return self._pipeline


def load_recognizer(settings: Settings) -> Recognizer:
    if settings.recognizer == "stanza":
        return StanzaRecognizer(settings)
    return Tagger(shipped("tagger"), settings)


def load_classifier() -> PairClassifier:
    return read_classifier(shipped("clusterer"))


def load_vectorizer(settings: Settings) -> Vectorizer | None:
    return Vectorizer(SentenceEncoder(settings)) if settings.ranker == "neural" else None


def _linker_files(weights: Path) -> list[Path]:
    """All that decides its answers. Weights that are being fitted may not be there yet."""
    lists = sorted(shipped("well-known").glob("*.csv"))
    return [*filter(Path.exists, [weights]), shipped("linker") / "categories.json", *lists]


def load_pipeline(
    settings: Settings, kb: KnowledgeBase | None = None, model: LinkerModel | None = None
) -> Pipeline:
    """Load every part, first preparing in the cache whatever is not there yet."""
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
    without = checked_switches(settings.without)
    wiki = (
        Wiki(settings.wiki_url, settings.contact, settings.cache) if settings.web_search else None
    )
    weights = model_file(settings.linker or shipped("linker"), settings.ranker)
    model, kb = model or read_model(weights), kb or open_kb(settings)
    if settings.kb is None:
        log.info(
            "Using the starter KB of %s well-known entities. For more, run `enlaza kb pull` or "
            "`enlaza kb build`, and pass the result as --kb.",
            f"{kb.manifest.counts.entities:,}",
        )
    engines, recognizer = load_engines(settings), load_recognizer(settings)
    names = NameTranslator(shipped("translator"), settings)
    classifier = load_classifier()
    models = [
        recognizer.info,
        ModelInfo("linker", model.version, fingerprint(_linker_files(weights), *sorted(without))),
        names.info,
        ModelInfo(
            "clusterer", classifier.version, fingerprint([shipped("clusterer") / "weights.json"])
        ),
        *dict.fromkeys(engine.info for engine in engines.values()),
        *([ModelInfo("web search", wiki.name, "")] if wiki else []),
    ]
    return Pipeline(
        recognizer,
        Linker(kb, WellKnown(settings.cache), model, without, load_vectorizer(settings)),
        SentenceTranslator(engines, names) if engines else names,
        names,
        settings.nominals,
        classifier,
        models,
        wiki,
    )
