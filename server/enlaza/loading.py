"""Putting a pipeline together from its settings."""

import logging

from enlaza.inference.cache import fingerprint
from enlaza.inference.shipped import ModelInfo, shipped
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.sources.starter import starter_kb
from enlaza.link.linker import Linker
from enlaza.link.model import read_model
from enlaza.pipeline import Pipeline
from enlaza.recognize.recognizer import Recognizer
from enlaza.recognize.stanza import StanzaRecognizer
from enlaza.recognize.tagger import Tagger
from enlaza.settings import Settings
from enlaza.translate.names import NameTranslator

log = logging.getLogger(__name__)


def open_kb(settings: Settings) -> KnowledgeBase:
    return KnowledgeBase(settings.kb or starter_kb(settings.cache))


def load_pipeline(settings: Settings) -> Pipeline:
    """Load every part, first preparing in the cache whatever is not there yet."""
    kb = open_kb(settings)
    if settings.kb is None:
        log.info(
            "Using the starter KB of %s entities. It has countries, regions and cities, but few "
            "people and organisations, so most of those will be NIL. For a full KB, compile your "
            "entities with `enlaza kb build` and pass it as --kb.",
            f"{kb.manifest.entities:,}",
        )
    recognizer: Recognizer = (
        StanzaRecognizer(settings)
        if settings.recognizer == "stanza"
        else Tagger(shipped("tagger"), settings)
    )
    translator = NameTranslator(shipped("translator"), settings)
    weights = shipped("linker") / "weights.json"
    model = read_model(weights)
    linker_info = ModelInfo("linker", model.version, fingerprint([weights]))
    return Pipeline(
        recognizer, Linker(kb, model), translator, (recognizer.info, linker_info, translator.info)
    )
