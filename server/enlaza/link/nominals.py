"""Linking nominals, by either of the two methods of Mendes et al. 2017, section 2.3.

With `nearest`, the one possible antecedent is the closest linked name of the same type to the left.
With `ranked`, they are the document's entities of that type, and their neighbours that have the
noun in their name. Most nominals mean none of these, so a classifier judges each.
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import regex

from enlaza.coreference.appositions import are_apposed
from enlaza.document import Document, EntityType, Kind, Link, Mention, Route, ScoredCandidate, Vote
from enlaza.inference.numeric import Array, Logistic
from enlaza.languages import any_pattern, in_any_language
from enlaza.link.background.categorizer import word_cues
from enlaza.link.nil import TOP
from enlaza.link.profiles import Profiles
from enlaza.names.similarity import Folded
from enlaza.settings import NominalMethod
from enlaza.steps import Steps, chunks
from enlaza.text.terms import truncated

_THRESHOLD = 0.6
"""On the training files' folds, a higher one is hardly more precise and gives far fewer links."""
_NEARBY = 6
_REACH = 40
_NOMINALS_A_STEP = 100
_DEFINITE = regex.compile(f"(?i){any_pattern(lambda patterns: patterns.definite)}$")
_INDEFINITE = regex.compile(f"(?i){any_pattern(lambda patterns: patterns.indefinite)}$")
_COMPLEMENT = regex.compile(rf" {any_pattern(lambda patterns: patterns.complement)}\b")
_TITLE_GAP = regex.compile(r"(?: \p{Ll}+)?,? ?")
_APPOSITION_GAP = regex.compile(
    f"(?:,|{any_pattern(lambda patterns: patterns.copula)}) ?"
    rf"(?:{any_pattern(lambda patterns: patterns.article)} )?(?:[\w'’-]+ ){{0,4}}"
)
_COLLECTIVES = in_any_language(lambda rules: rules.collective_nouns)
_POINTERS = in_any_language(lambda rules: rules.pointer_nouns)


@dataclass(frozen=True, slots=True)
class Antecedent:
    link: Link
    features: dict[str, float]


class Antecedents:
    """What each nominal of a document, whose names are linked, may mean."""

    def __init__(self, document: Document, profiles: Profiles, method: NominalMethod) -> None:
        self._text, self._profiles, self._method = document.text, profiles, method
        self._names: defaultdict[EntityType | None, list[Mention]] = defaultdict(list)
        self._entities: defaultdict[EntityType | None, set[str]] = defaultdict(set)
        self._counts: Counter[str] = Counter()
        self._nouns: dict[tuple[EntityType | None, str], Array] = {}
        for mention in sorted(document.mentions, key=lambda mention: mention.start):
            if mention.kind is Kind.NAM:
                self._names[mention.type].append(mention)
                self._entities[mention.type].add(
                    mention.link.kb_id if mention.link else mention.text
                )
                self._counts.update([mention.link.kb_id] if mention.link else [])
        self._main = self._counts.most_common(3)

    def to(self, nominal: Mention) -> list[Antecedent]:
        names, noun = self._names[nominal.type], Folded.of(nominal.text)
        split = bisect_left(names, nominal.start, key=lambda mention: mention.start)
        left = names[max(split - _NEARBY, 0) : split][::-1]
        own = self._own_features(nominal, noun)
        if own["plural"] and nominal.type is EntityType.PER:  # Several people are no one person.
            return []
        for name in (*names[split : split + 1], *left[:1]):
            # An apposition decides, even for NIL.
            if are_apposed(self._text, nominal, name) and not own["plural"]:
                features = {
                    "apposed": 1,
                    "link_confidence": name.link.confidence if name.link else 0,
                }
                return [Antecedent(name.link, features)] if name.link else []
        nearby = [*left, *names[split : split + 1]] if self._method == "ranked" else left
        antecedents: dict[str, Antecedent] = {}
        for place, name in enumerate(nearby):
            if name.link:
                features = own | self._pair_features(nominal, noun, name, name.link, place)
                # "The company", straight after the only company.
                features["plain_reference"] = (
                    features["bare_pointer"] * features["nearest"] * features["category"]
                )
                if name.link.kb_id not in antecedents or features["title"]:
                    antecedents[name.link.kb_id] = Antecedent(name.link, features)
        if self._method == "nearest":
            return [*antecedents.values()][:1]
        for link in self._neighbours_named(noun):
            antecedents.setdefault(link.kb_id, Antecedent(link, own | {"neighbour": 1}))
        return [*antecedents.values()]

    def _own_features(self, nominal: Mention, noun: Folded) -> dict[str, float]:
        definite = _DEFINITE.search(self._before(nominal))
        return {
            "definite": bool(definite),
            "bare_definite": bool(definite and not definite["modifiers"]),
            "indefinite": bool(_INDEFINITE.search(self._before(nominal))),
            "plural": noun.key in _COLLECTIVES
            or (
                noun.key.endswith(("s", "people", "们"))
                and not noun.key.endswith("ss")
                and noun.key not in _POINTERS
            ),
            "complement": bool(_COMPLEMENT.match(self._text, nominal.end)),
            "pointer": noun.key in _POINTERS,
            "bare_pointer": bool(definite and not definite["modifiers"]) and noun.key in _POINTERS,
            "person": nominal.type is EntityType.PER,
            "organization": nominal.type is EntityType.ORG,
        }

    def _pair_features(
        self, nominal: Mention, noun: Folded, name: Mention, link: Link, place: int
    ) -> dict[str, float]:
        follows = name.start > nominal.start
        start, end = (nominal.end, name.start) if follows else (name.end, nominal.start)
        gap = self._text[start:end] if end - start < 2 * _REACH else "."
        profile = self._profiles.by_id(link.kb_id)
        return {
            "title": follows and bool(_TITLE_GAP.fullmatch(gap)),
            "apposition": not follows and bool(_APPOSITION_GAP.fullmatch(gap)),
            "modifier": not follows and len(gap) < 12 and "." not in gap and "," not in gap,
            "follows": follows,
            "only_name": len(self._entities[nominal.type]) == 1,
            "nearest": place == 0 and not follows,
            "names_between": 0 if follows else math.log1p(place),
            "distance": math.log1p(max(end - start, 0)) / 3,
            "salience": self._counts[link.kb_id] / self._main[0][1],
            "category": float(self._categories(nominal) @ profile.categories) if profile else 0,
            "same_sentence": "." not in gap,
            "described": bool(profile and truncated(noun.key) in profile.terms),
            "in_name": bool(
                profile and any(noun.key in other.words for other in profile.names_like(noun))
            ),
            "link_confidence": link.confidence,
        }

    @cached_property
    def _main_neighbours(self) -> list[set[int]]:
        mains = filter(None, (self._profiles.by_id(kb_id) for kb_id, _ in self._main))
        return [{*main.neighbours[0].tolist()} for main in mains]

    def _neighbours_named(self, noun: Folded) -> Iterator[Link]:
        if not noun.words or not self._main:
            return
        refs = self._profiles.search_words(frozenset(noun.words), 30)
        for near in self._main_neighbours:
            for profile in filter(None, map(self._profiles.of, filter(near.__contains__, refs))):
                e = profile.entity
                yield Link(e.id, e.label, e.address, 1, attributes=e.attributes)
                break

    def _categories(self, nominal: Mention) -> Array:
        """Those of the entities that descriptions call by this noun."""
        assert self._profiles.known
        if (key := (nominal.type, nominal.text)) not in self._nouns:
            cues = [f"type:{nominal.type}", *word_cues(nominal.text)]
            self._nouns[key] = self._profiles.known.categorizer.probabilities(cues)
        return self._nouns[key]

    def _before(self, nominal: Mention) -> str:
        return self._text[max(nominal.start - _REACH, 0) : nominal.start]


def link_nominals(
    document: Document, profiles: Profiles, method: NominalMethod, classifier: Logistic
) -> Steps[Document]:
    antecedents, mentions = Antecedents(document, profiles, method), list(document.mentions)
    nominals = [at for at, mention in enumerate(mentions) if mention.kind is Kind.NOM]
    for chunk in chunks(nominals, _NOMINALS_A_STEP):
        for at in chunk:
            vote = _judged(mentions[at].text, antecedents.to(mentions[at]), classifier)
            mentions[at] = replace(mentions[at], link=vote.link, votes=(vote,))
        yield
    return replace(document, mentions=tuple(mentions))


def _probabilities(logistic: Logistic, antecedents: list[Antecedent]) -> list[float]:
    names = [*logistic.weights]
    rows = np.array(
        [[antecedent.features.get(name, 0) for name in names] for antecedent in antecedents]
    )
    values: list[float] = (
        logistic.probabilities(rows.reshape(len(antecedents), len(names)), names).round(4).tolist()
    )
    return values


def _judged(noun: str, antecedents: list[Antecedent], classifier: Logistic) -> Vote:
    if not antecedents:
        return Vote(Route.NATIVE, noun)
    scored = zip(_probabilities(classifier, antecedents), antecedents, strict=True)
    top = sorted(scored, key=lambda pair: -pair[0])[:TOP]
    candidates = tuple(ScoredCandidate(o.link.kb_id, o.link.label, p, o.features) for p, o in top)
    if top[0][0] < _THRESHOLD:
        return Vote(Route.NATIVE, noun, candidates=candidates)
    return Vote(Route.NATIVE, noun, replace(top[0][1].link, confidence=top[0][0]), 0, candidates)
