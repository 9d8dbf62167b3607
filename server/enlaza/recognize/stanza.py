"""Stanza's recognisers, one for each language. They find names only."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from threading import Lock

from enlaza.document import EntityType, Language, Mention, Span
from enlaza.errors import ModelError
from enlaza.inference.cache import built_once, fingerprint
from enlaza.inference.shipped import ModelInfo
from enlaza.languages import RULES
from enlaza.names.keys import simplified
from enlaza.recognize.foreign_tags import our_mention
from enlaza.recognize.recognizer import Found
from enlaza.settings import Settings
from enlaza.steps import Steps
from enlaza.text.sentences import Sentence, Window

log = logging.getLogger(__name__)

_CODES = {lang: rules.codes.stanza for lang, rules in RULES.items()}
_PROCESSORS = "tokenize,ner"


class StanzaRecognizer:
    def __init__(self, settings: Settings) -> None:
        import stanza

        try:
            folder = built_once(settings.cache / "stanza", _download)
            self._pipelines = {
                lang: stanza.Pipeline(
                    code,
                    dir=str(folder),
                    processors=_PROCESSORS,
                    download_method=None,  # Or it goes to the network at every start.
                    tokenize_no_ssplit=True,
                    use_gpu=False,
                    logging_level="ERROR",
                )
                for lang, code in _CODES.items()
            }
        except Exception as error:  # Stanza raises network, file and its own errors alike.
            raise ModelError(
                f"cannot load stanza's models ({error}); connect once, or put them in "
                f"{settings.cache / 'stanza'} as stanza.download lays them out"
            ) from error
        self.info = ModelInfo("stanza", version("stanza"), fingerprint([folder / "resources.json"]))
        self._locks = {lang: Lock() for lang in _CODES}  # A pipeline is not thread-safe.

    def recognize(self, window: Window, lang: Language, given: Sequence[Span]) -> Steps[Found]:
        yield
        # Stanza has no model for Traditional Chinese, and simplifying keeps offsets.
        texts = [simplified(sentence.text) for sentence in window]
        with self._locks[lang]:
            documents = self._pipelines[lang].bulk_process(texts)
        found = [
            mention
            for sentence, document in zip(window, documents, strict=True)
            for span in document.ents
            if (mention := _mention(sentence, lang, span.start_char, span.end_char, span.type))
        ]
        typed = [
            replace(mention, start=span.start, end=span.end)
            for span in given
            for mention in found
            if mention.start < span.end and span.start < mention.end
        ]
        return Found([*typed, *found])


def _mention(sentence: Sentence, lang: Language, start: int, end: int, tag: str) -> Mention | None:
    mention = our_mention(sentence.text, start, end, tag)
    if not mention or sentence.start + mention.start not in sentence.owns:
        return None
    # Where a model calls every place LOC, GPE is the better guess.
    is_any_place = tag == "LOC" and RULES[lang].stanza_has_one_place_type
    type_ = EntityType.GPE if is_any_place else mention.type
    return Mention(
        sentence.start + mention.start, sentence.start + mention.end, mention.text, type_
    )


def _download(out: Path) -> None:
    import stanza

    log.info("Downloading stanza's models. This happens once.")
    for code in _CODES.values():
        stanza.download(code, str(out), processors=_PROCESSORS, logging_level="ERROR")
