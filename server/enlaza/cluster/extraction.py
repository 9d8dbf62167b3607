"""Making the items of a linked document."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from enlaza.cluster.bags import Bag, bag_of
from enlaza.cluster.generic import count_body_words
from enlaza.cluster.items import DOCUMENT_TERMS, SURE, Item, entity_tokens, with_contrasts
from enlaza.coreference.appositions import appositions
from enlaza.coreference.chains import Chain, find_chains
from enlaza.document import Document, EntityType, Kind, Language, Link, Member, Mention
from enlaza.kb.entity import without_qualifier
from enlaza.languages import RULES
from enlaza.link.query import Origin
from enlaza.names.keys import name_words
from enlaza.names.script import has_han
from enlaza.names.variants import without_titles
from enlaza.steps import Steps, chunks
from enlaza.text.offsets import Offsets
from enlaza.text.terms import terms
from enlaza.text.view import in_view
from enlaza.translate.names import NameTranslator

_ENTITIES, _NEARBY_TERMS = 40, 64
_MENTIONS_READ = 6
_TRANSLATIONS = 5
_LEAST_TRUST = 1e-4
_CHAINS_A_STEP = 32
# The capitalised word that a longer phrase adds in front: "Captain" John Smith, "Vecernje" Novosti.
_EMBEDDING = regex.compile(r"(?<=[\p{L},] )(\p{Lu}\p{L}+)\.? $")
_MISSING_SPACE = regex.compile(r"(?<=\p{Ll}\.)(?=\p{Lu})")
_POSSESSIVE = regex.compile(r"(?<=\w{2})['’]s$")


def items_of(
    sent: Document, translator: NameTranslator, kb_version: str, offsets: Offsets | None = None
) -> Steps[list[Item]]:
    """With `offsets`, the members count in its unit, and otherwise in code points."""
    document = in_view(sent)
    chains = [part for chain in find_chains(document) for part in _by_link(document, chain)]
    links = [_link_of(document, chain) for chain in chains]
    english: list[tuple[tuple[str, float], ...]] = []
    for chunk in chunks([*zip(chains, links, strict=True)], _CHAINS_A_STEP):
        english += yield from _english(chunk, document.lang, translator)
        yield
    seed = hashlib.blake2b(f"{sent.id}\0{sent.text}".encode()).digest()
    text_terms = _terms(document.text, document.lang, DOCUMENT_TERMS)
    weights = {
        token: weight
        for chain, names in zip(chains, english, strict=True)
        for token, weight in entity_tokens(names, chain.type)
    }
    entities = bag_of(weights, _ENTITIES)

    def item(mentions: Sequence[int], name: str, link: Link | None, **fields: object) -> Item:
        place = mentions[0].to_bytes(4)
        return Item(
            document.id,
            int.from_bytes(hashlib.blake2b(seed + place, digest_size=8).digest()) >> 1,
            tuple(_member(sent, at, offsets) for at in sorted(mentions)),
            document.lang,
            name,
            kb_id=link.kb_id if link else None,
            confidence=link.confidence if link else 0,
            kb_version=kb_version,
            **fields,  # type: ignore[arg-type]
        )

    members, items = [list(chain.mentions) for chain in chains], []
    joined = _chains_of_nominals(document, chains)
    for at, mention in enumerate(document.mentions):
        if at in joined:
            members[joined[at]].append(at)
        elif mention.kind is Kind.NOM:
            items.append(item([at], mention.text, mention.link, words="", type=mention.type))
    for number, (chain, link) in enumerate(zip(chains, links, strict=True)):
        read = [document.mentions[at] for at in chain.mentions[:_MENTIONS_READ]]
        words = _words(chain.names[0], chain.type)
        is_person = chain.type is EntityType.PER
        items.append(
            item(
                members[number],
                chain.names[0],
                link,
                words=" ".join(words),
                body_words=0 if is_person else count_body_words(words, document.lang),
                type=chain.type,
                english=english[number],
                phrase=_phrase(document.text, read[0]),
                nearby=_nearby(document, read),
                terms=text_terms,
                entities=entities,
            )
        )
        if not number % _CHAINS_A_STEP:
            yield
    return with_contrasts(items)


def _member(document: Document, place: int, offsets: Offsets | None) -> Member:
    m = document.mentions[place]
    start, end = map(offsets.to_units, (m.start, m.end)) if offsets else (m.start, m.end)
    return Member(document.id, place, start, end, m.text, m.type, m.kind, m.link)


def _by_link(document: Document, chain: Chain) -> Iterator[Chain]:
    """Mentions with different links are never one item, whatever coreference says."""
    parts: defaultdict[str | None, list[int]] = defaultdict(list)
    for at in chain.mentions:
        link = document.mentions[at].link
        parts[link.kb_id if link else None].append(at)
    if len(parts) == 1:
        yield chain
        return
    for places in parts.values():
        places.sort(key=lambda at: -len(document.mentions[at].text))
        names = tuple(dict.fromkeys(document.mentions[at].text for at in places))
        type_ = document.mentions[places[0]].type
        yield replace(chain, names=names, type=type_, mentions=tuple(places))


def _link_of(document: Document, chain: Chain) -> Link | None:
    return document.mentions[chain.mentions[0]].link


def _chains_of_nominals(document: Document, chains: Sequence[Chain]) -> dict[int, int]:
    """A linked nominal goes with a name of that entity. Another goes with a NIL name that it is in
    apposition to.
    """
    mentions = document.mentions
    chain_of = {at: number for number, chain in enumerate(chains) for at in chain.mentions}
    by_id = {link.kb_id: n for at, n in chain_of.items() if (link := mentions[at].link)}
    linked = {
        at: by_id[one.link.kb_id]
        for at, one in enumerate(mentions)
        if one.kind is Kind.NOM and one.link and one.link.kb_id in by_id
    }
    return linked | {
        nominal: chain_of[name]
        for name, nominal in appositions(document)
        if not mentions[name].link and not mentions[nominal].link
    }


def _english(
    chains: Sequence[tuple[Chain, Link | None]], lang: Language, translator: NameTranslator
) -> Steps[list[tuple[tuple[str, float], ...]]]:
    """A sure link's label spares the translator. Only a dictionary's first sense is certain."""
    known: dict[int, str] = {}
    for at, (chain, link) in enumerate(chains):
        latin = [name for name in chain.names if not has_han(name)]
        if latin and RULES[lang].latin_is_english:
            known[at] = latin[0]
        elif link and link.confidence > SURE:
            known[at] = without_qualifier(link.label)
    asked = [(c.names[0], c.type) for at, (c, _) in enumerate(chains) if at not in known]
    translated = iter((yield from translator.hypotheses(asked)))
    return [
        ((" ".join(_words(known[at], chain.type)), 1.0),)
        if at in known
        else tuple(
            (
                name.text,
                max(name.trust, _LEAST_TRUST, float(name.origin is Origin.ATTESTED and not place)),
            )
            for place, name in enumerate(next(translated)[:_TRANSLATIONS])
        )
        for at, (chain, _) in enumerate(chains)
    ]


def _words(name: str, type_: EntityType | None) -> list[str]:
    plain = _MISSING_SPACE.sub(" ", _POSSESSIVE.sub("", name))
    return without_titles(name_words(plain), type_)


def _phrase(text: str, mention: Mention) -> str:
    found = _EMBEDDING.search(text[max(mention.start - 30, 0) : mention.start])
    return found[1].lower() if found else ""


def _nearby(document: Document, mentions: Sequence[Mention]) -> Bag:
    reach, around, done = RULES[document.lang].cluster_context, [], 0
    for mention in sorted(mentions, key=lambda mention: mention.start):
        around.append(document.text[max(mention.start - reach, done) : mention.end + reach])
        done = mention.end + reach
    return _terms(" ".join(around), document.lang, _NEARBY_TERMS)


def _terms(text: str, lang: Language, most: int) -> Bag:
    """Numbers are left out. Each is rare, but most are years and counts that any text may have."""
    return bag_of({term: w for term, w in terms(text, lang).items() if term.isalpha()}, most)
