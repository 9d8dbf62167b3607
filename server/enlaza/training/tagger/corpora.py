"""Reading corpora with different conventions as labelled sentences for one tagger."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import regex

from enlaza.document import PLACES, EntityType, Kind, Language
from enlaza.text.sentences import split_sentences
from enlaza.training.gold import as_document, head_of
from enlaza.training.tagger.gazetteer import Gazetteer
from enlaza_client.formats.labelled import read_labelled
from enlaza_client.labels import Label as GoldMention
from enlaza_client.labels import Labelled

_SPORT = regex.compile(r"\b(?:gol|goles|entrenador|seleccionador|jugador(?:es)?|campeón)\b")
GPE = frozenset({EntityType.GPE})


class Corpus(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    files: list[str]
    """One file, or several that label the same documents."""
    weight: float
    """Its share of the training tokens, relative to the other corpora."""
    nominals: bool = False
    """Whether it marks nominals. If not, any unmarked word may be one."""
    whole_phrases: bool = False
    """Whether its mentions are English noun phrases with no head given."""
    noise: dict[str, float] = {}
    """Rates that replace its stage's."""
    swap: float = 0
    """The share of its names that are swapped for others from the KB."""
    demonyms_are_places: bool = False
    countries_are_organizations: bool = False
    """Whether it calls a country that acts ORG. We do so only for a national team."""
    exact_places: bool = True
    """Whether its GPE, LOC and FAC mean what ours do. If not, they are read as "some place"."""


@dataclass(frozen=True, slots=True)
class Label:
    start: int
    end: int
    kind: Kind
    types: frozenset[EntityType]
    doubtful: bool = False
    """The span may be no mention at all."""

    def shifted(self, by: int) -> "Label":
        return replace(self, start=self.start + by, end=self.end + by)


@dataclass(frozen=True, slots=True)
class Opinion:
    """What one labeller made of a sentence."""

    labels: tuple[Label, ...]
    nominals: bool


@dataclass(frozen=True, slots=True)
class LabelledSentence:
    text: str
    lang: Language
    opinions: tuple[Opinion, ...]


def read_corpus(
    corpus: Corpus, paths: Sequence[Path], gazetteer: Gazetteer
) -> Iterator[LabelledSentence]:
    files = [read_labelled(path) for path in paths]
    marks_nominals = [
        corpus.nominals and any(m.kind == Kind.NOM for document in file for m in document.mentions)
        for file in files
    ]
    for versions in zip(*files, strict=True):
        document = as_document(versions[0])
        labellings = [_outermost(_labels(version, corpus, gazetteer)) for version in versions]
        for sentence in split_sentences(document.text, document.lang):
            start, end = sentence.start, sentence.start + len(sentence.text)
            inside = [
                tuple(
                    label.shifted(-start)
                    for label in labels
                    if label.start < end and label.end > start
                )
                for labels in labellings
            ]
            if all(
                label.start >= 0 and label.end <= end - start
                for labels in inside
                for label in labels
            ):
                opinions = tuple(map(Opinion, inside, marks_nominals))
                yield LabelledSentence(sentence.text, document.lang, opinions)


def _labels(document: Labelled, corpus: Corpus, gazetteer: Gazetteer) -> Iterator[Label]:
    text = document.text or ""
    countries_act = corpus.countries_are_organizations and not _SPORT.search(text)
    for mention in document.mentions:
        if mention.kind == Kind.NOM and not corpus.nominals:
            continue
        start, end = head_of(text, mention) if corpus.whole_phrases else mention.span
        if start < end:
            types = _types(mention, text[start:end], corpus, gazetteer)
            if countries_act and mention.type == "ORG" and gazetteer.is_country(text[start:end]):
                types = GPE
            maybe_demonym = corpus.demonyms_are_places and types == PLACES
            yield Label(start, end, Kind(mention.kind), types, mention.optional or maybe_demonym)
    # Our Chinese sources often skip a country that acts or modifies (中国人民).
    for country in gazetteer.chinese_country.finditer(text):
        if not text.startswith(("语", "文", "裔"), country.end()):
            yield Label(*country.span(), Kind.NAM, GPE)


def _types(
    mention: GoldMention, name: str, corpus: Corpus, gazetteer: Gazetteer
) -> frozenset[EntityType]:
    """The types that a mention may have. None at all means that it is not ours to find."""
    is_name = mention.kind == Kind.NAM
    if mention.type is None:
        return frozenset(EntityType)
    if mention.type == "OTHER":
        return frozenset()
    if mention.type == "PLACE" or (mention.type in PLACES and not corpus.exact_places):
        known = gazetteer.type_of(name) if is_name else None
        return frozenset({known}) if known else PLACES
    return frozenset({EntityType(mention.type)})


def _outermost(labels: Iterable[Label]) -> list[Label]:
    """The longest labels that do not overlap, a sure one before a doubtful one, in text order."""
    kept: list[Label] = []
    covered: set[int] = set()
    for label in sorted(labels, key=lambda label: (label.doubtful, label.start - label.end)):
        if covered.isdisjoint(range(label.start, label.end)):
            covered.update(range(label.start, label.end))
            kept.append(label)
    return sorted((label for label in kept if label.types), key=lambda label: label.start)
