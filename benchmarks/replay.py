"""How often a mention is projected into a human translation of its sentence.

Nobody has marked the names in these texts. A projected span counts as right if the tagger finds the
same name in the English sentence, and that name is not another's by the Spanish or Chinese link.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from enlaza.coreference.chains import find_chains
from enlaza.document import Document, Kind, Language, Mention
from enlaza.link.query import native_queries
from enlaza.names.keys import name_words
from enlaza.names.variants import bare_key
from enlaza.pipeline import LinkOptions, Pipeline
from enlaza.steps import finish
from enlaza.translate.path import Translation
from enlaza.translate.sentences import SentenceTranslator
from enlaza_client.formats.labelled import read_labelled


@dataclass
class Projection:
    names: int = 0
    projected: int = 0
    right: int = 0


class _Replay:
    """Gives the human translation of the line that a sentence is from, and none of a bare name."""

    def __init__(self, pipeline: Pipeline, english: str, names: Sequence[str]) -> None:
        self.info, self._english, self._names = pipeline.names.info, english, names

    def translate(self, texts: Sequence[str]) -> list[str]:
        return ["" if text in self._names else self._english for text in texts]


def projection(pipeline: Pipeline, data: Path, lang: Language, documents: int) -> Projection:
    def names_in(line: str, code: Language) -> Document:
        document = finish(
            pipeline.link(Document("", line, code), LinkOptions(translation=Translation.OFF))
        )
        return replace(document, mentions=tuple(m for m in document.mentions if m.kind is Kind.NAM))

    found = Projection()
    ours, theirs = (
        read_labelled(data / f"raw/ntrex.{code}.train.jsonl.gz") for code in (lang, "en")
    )
    for one, other in [*zip(ours, theirs, strict=True)][:documents]:
        lines, translations = (one.text or "").split("\n"), (other.text or "").split("\n")
        for line, english in zip(lines, translations, strict=True):
            source = names_in(line, lang)
            if not (chains := find_chains(source)):
                continue
            queries, target = (
                native_queries(source, chains),
                names_in(english, Language.EN).mentions,
            )
            replay = _Replay(pipeline, english, [query.names[0].text for query in queries])
            translator = SentenceTranslator({lang: replay}, pipeline.names)
            for chain, answer in zip(
                chains,
                finish(translator.translate(queries, line, pipeline.linker.profiles)),
                strict=True,
            ):
                found.names += 1
                found.projected += len(answer.names)
                mention = source.mentions[chain.mentions[0]]
                found.right += any(
                    _is_right(mention, name.text, m) for name in answer.names for m in target
                )
    return found


def _is_right(source: Mention, projected: str, english: Mention) -> bool:
    disagree = source.link and english.link and source.link.kb_id != english.link.kb_id
    return bare_key(name_words(projected)) == bare_key(name_words(english.text)) and not disagree
