"""Reading corpora with different conventions as labelled sentences for one tagger."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec
import regex

from enlaza.categories import Category
from enlaza.document import PLACES, EntityType, Kind
from enlaza.names.keys import simplified
from enlaza.training.gold import as_document, fold_of, head_of
from enlaza.training.tagger.gazetteer import Gazetteer
from enlaza.training.tagger.keywords import category_by_keyword
from enlaza.training.tagger.sentences import Label, LabelledSentence, labelled_sentences
from enlaza.training.tagger.written import read_written
from enlaza_client.formats.labelled import read_labelled
from enlaza_client.labels import Label as GoldMention
from enlaza_client.labels import Labelled

GPE, ORG = frozenset({EntityType.GPE}), frozenset({EntityType.ORG})
_SPORT = regex.compile(r"\b(?:gol|goles|entrenador|seleccionador|jugador(?:es)?|campeón)\b")
# This is matched backwards, from a place's name.
_GENERIC_WORD = regex.compile(
    r"(?r)\b(?:río|mar|océano|lago|golfo|estrecho|canal|bahía|islas?|península|monte|volcán|sierra"
    r"|valle|desierto|región|aeropuerto|puerto|puente|estadio|base|calle|avenida|plaza|paseo|parque"
    r"|palacio|hospital|hotel|prisión|estación) (?:del? (?:l[ao]s? )?)?"
)
_HAN_ADDRESS = regex.compile(r"\p{Han}{2}.{2,}")


class Corpus(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    files: str
    """A pattern. A `.txt` file has names marked in its lines, and any other is gold data."""
    weight: float
    """Its share of the training tokens, relative to the other corpora."""
    hold_out: int = 0
    """One document in so many is left out, to measure and calibrate on."""
    nominals: bool = False
    """Whether it marks nominals."""
    whole_phrases: bool = False
    """Whether its mentions are English noun phrases with no head given."""
    noise: dict[str, float] = {}
    """Rates that replace the recipe's."""
    keep_unlabelled: float = 0.25
    """The share of its sentences with no mention that are trained on."""
    own_convention: bool = False
    """Whether it may join an address, skip a Chinese country or leave the "río" out of a name."""
    others_may_be_organizations: bool = False
    demonyms_are_places: bool = False
    countries_are_organizations: bool = False
    """Whether it calls a country that acts ORG. We do so only for a national team."""
    exact_places: bool = True
    """Whether its GPE, LOC and FAC mean what ours do. If not, they are read as "some place"."""

    def trains_on(self, document_id: str) -> bool:
        return not self.hold_out or fold_of(document_id, self.hold_out) > 0


def read_corpus(corpus: Corpus, path: Path, gazetteer: Gazetteer) -> Iterator[LabelledSentence]:
    if path.suffix.lower() == ".txt":
        for text, lang, labels in read_written(path):
            if corpus.trains_on(text):
                yield from labelled_sentences(simplified(text), lang, labels, corpus.nominals)
        return
    for labelled in read_labelled(path):
        if corpus.trains_on(labelled.id):
            document = as_document(labelled)
            text = simplified(document.text)
            labels = _outermost(_labels(text, labelled, corpus, gazetteer))
            yield from labelled_sentences(text, document.lang, labels, corpus.nominals)


def _labels(text: str, document: Labelled, corpus: Corpus, gazetteer: Gazetteer) -> Iterator[Label]:
    countries_act = corpus.countries_are_organizations and not _SPORT.search(text)
    for mention in document.mentions:
        start, end = head_of(text, mention) if corpus.whole_phrases else mention.span
        if start >= end or (mention.kind == Kind.NOM and not corpus.nominals):
            continue
        name, kind = text[start:end], Kind(mention.kind)
        if mention.type == "OTHER" and corpus.others_may_be_organizations:
            yield Label(start, end, kind, ORG, doubtful=True, loose=True)
            continue
        types = _types(mention, name, corpus, gazetteer)
        if countries_act and types == ORG and gazetteer.is_country(name):
            types = GPE
        maybe_demonym = corpus.demonyms_are_places and types == PLACES
        label = Label(start, end, kind, types, doubtful=mention.optional or maybe_demonym)
        if kind is Kind.NAM and len(types) == 1:
            known = gazetteer.category_of(name, min(types), mention.kb_id)
            label = replace(label, category=known or _stated_category(label, text))
        is_place = kind is Kind.NAM and types and types <= PLACES
        yield _forgiven(label, text) if is_place and corpus.own_convention else label
    if corpus.own_convention:
        for country in gazetteer.han_country.finditer(text):
            yield Label(*country.span(), Kind.NAM, GPE, doubtful=True)


def _stated_category(label: Label, text: str) -> Category | None:
    """That of the English occupation which stands right before a person's name."""
    before = text[max(label.start - 30, 0) : label.start].split()[-1:]
    return category_by_keyword("PER", "", *before) if EntityType.PER in label.types else None


def _forgiven(place: Label, text: str) -> Label:
    """Leave open the boundaries of a place that our convention may draw otherwise."""
    generic = _GENERIC_WORD.match(text, 0, place.start)
    if generic or (place.types == PLACES and _HAN_ADDRESS.fullmatch(text, place.start, place.end)):
        start = generic.start() if generic else place.start
        return Label(start, place.end, Kind.NAM, PLACES, loose=True)
    return place


def _types(
    mention: GoldMention, name: str, corpus: Corpus, gazetteer: Gazetteer
) -> frozenset[EntityType]:
    """The types that a mention may have. None at all means that it is not ours to find."""
    if mention.type is None:
        return frozenset(EntityType)
    if mention.type == "OTHER":
        return frozenset()
    if mention.type == "PLACE" or (mention.type in PLACES and not corpus.exact_places):
        known = gazetteer.type_of(name) if mention.kind == Kind.NAM else None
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
