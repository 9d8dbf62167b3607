"""Putting a name's translated parts together, in English order."""

from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

from enlaza.names.script import has_han
from enlaza.translate.glossary import NOUNS, PROPER, Role
from enlaza.translate.parts import Part

_BEAM = 8
_OTHER_ORDER = 0.3


class _Word(NamedTuple):
    text: str
    role: Role
    country: str = ""


_OF = _Word("of", Role.LINK)
_Order = list[_Word]


def choices(parts: Sequence[Part]) -> list[tuple[tuple[str, ...], float]]:
    """The likeliest ways to choose one English form for each part."""
    found: list[tuple[tuple[str, ...], float]] = [((), 1.0)]
    for part in parts:
        longer = (
            ((*forms, form), weight * own)
            for forms, weight in found
            for form, own in part.english.items()
        )
        found = nlargest(_BEAM, longer, key=lambda choice: choice[1])
    return found


def composed(parts: Sequence[Part]) -> dict[str, float]:
    """English names with their weights, the likeliest first. The best has about 1."""
    ordered = _head_last if any(has_han(part.source) for part in parts) else _head_first
    found: dict[str, float] = {}
    for forms, weight in choices(parts):
        words = [_Word(form, p.role, p.country) for form, p in zip(forms, parts, strict=True)]
        for order, share in zip(ordered(words), (1, _OTHER_ORDER), strict=False):
            if text := _written(order):
                found[text] = max(weight * share, found.get(text, 0))
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def _written(order: _Order) -> str:
    """A link at either end has lost the word that it linked."""
    words = [word for word in order if word.text]
    linked = [at for at, word in enumerate(words) if word.role is not Role.LINK]
    words = words[linked[0] : linked[-1] + 1] if linked else []
    texts = [word.text for word in words]
    if texts[-2:-1] == ["of"] and words[-1].country:  # "of Ghana", and never "of Ghanaian".
        texts[-1] = words[-1].country
    return " ".join(texts)


def _head_last(words: _Order) -> list[_Order]:
    """Chinese has the place, then the subject, then the head: "Cameroon trade ministry"."""
    *before, head = words
    if head.role is Role.FIRST:
        return [[head, *before], words]
    if head.role not in NOUNS or not head.text:
        return [words]
    place = next(at for at, word in enumerate([*before, _OF]) if word.role not in PROPER)
    rest = before[place:]
    adjectives = next(at for at, w in enumerate([*rest, _OF]) if w.role is not Role.ADJECTIVE)
    turned = [*rest[:adjectives], head]
    for complement in filter(None, (rest[adjectives:], before[:place])):
        turned += [_OF, *complement]
    return [turned, words] if head.role is Role.OF else [words, turned]


def _head_first(words: _Order) -> list[_Order]:
    """Spanish has a noun, its adjectives, and then more such phrases after prepositions."""
    if len(words) > 2 and words[-1].role is Role.NATIONALITY and words[-2].role is not Role.LINK:
        return [[words[-1], *order] for order in _head_first(words[:-1])]  # It is the whole body's.
    phrases: list[_Order] = [[]]
    links: _Order = []
    for word in words:
        if word.role is Role.LINK:
            links.append(word)
            phrases.append([])
        else:
            phrases[-1].append(word)
    head = next((word.role for word in phrases[0] if word.role in NOUNS), None)
    first, *others = map(_adjectives_first, phrases)
    linked = [*first]
    compounds: list[_Order] = []
    for link, phrase in zip(links, others, strict=True):
        linked += [link, *phrase]
        if link.text == "of" or not compounds:
            compounds.append([*phrase])
        else:
            compounds[-1] += [link, *phrase]
    if not links or links[0].text != "of":
        return [linked]
    modifiers = [word for compound in reversed(compounds) for word in compound]
    if head is Role.FIRST:
        return [[*first, *modifiers], linked]
    turned = sorted([*modifiers, *first], key=lambda word: word.role is not Role.NATIONALITY)
    return [linked, turned] if head is Role.OF else [turned, linked]


def _adjectives_first(phrase: _Order) -> _Order:
    head = next((at for at, word in enumerate(phrase) if word.role is not Role.ADJECTIVE), 0)
    before, noun, after = phrase[:head], phrase[head : head + 1], phrase[head + 1 :]
    if noun and noun[0].role is Role.FIRST:
        return phrase
    adjectives = [w for w in reversed(after) if w.role in (Role.ADJECTIVE, Role.NATIONALITY)]
    names = [word for word in after if word not in adjectives]
    if noun and noun[0].role not in NOUNS:
        return [*before, *adjectives, *noun, *names]
    return [*before, *names, *adjectives, *noun]
