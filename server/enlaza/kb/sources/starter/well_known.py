"""Our own list of well-known entities, merged with the packages' records of the same ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import regex
from rapidfuzz.fuzz import ratio

from enlaza.categories import Category
from enlaza.document import PLACES, EntityType, Language
from enlaza.kb.entity import Entity
from enlaza.kb.sources.files import read_entities
from enlaza.kb.sources.starter.drafts import Draft, Drafts
from enlaza.names.keys import name_key
from enlaza.names.script import has_han

_POPULARITY = {1: 150, 2: 400, 3: 1_200, 4: 4_000, 5: 12_000}
"""By rank of fame. On this scale a city of a million people has 1,000."""
_KIND_OF_DIVISION = regex.compile(
    r"(?i)\b(?:state|province|oblast|krai|governorate|region|department|prefecture|county|district"
    r"|division|voivodeship|canton|republic|autonomous|community|emirate|territory|of|the)\b"
)
_QID = regex.compile(r"Q\d+")
_POINTS = regex.compile(r"^(?:north|south|east|west)(?:ern)?")
_SAME_DIVISION = 78
"""How alike two spellings within one country must be: "Kharkiv" and "Kharkivska" are 82."""


def read_well_known(folder: Path) -> Iterator[Entity]:
    for path in sorted(folder.glob("*.csv")):
        yield from read_entities(path)


def add_well_known(drafts: Drafts, rows: Iterable[Entity]) -> None:
    """Each row takes over the drafts that are the same entity. The most famous chooses first."""
    free = {*drafts.by_id.values()}
    listed = [
        (row, _take(_same_entity(row, drafts, free), free))
        for row in sorted(rows, key=lambda row: (-row.popularity, row.id))
    ]
    divisions: defaultdict[str, list[Draft]] = defaultdict(list)
    for draft in drafts.by_id.values():
        if draft.category is Category.PROVINCE:
            divisions[draft.countries[0]].append(draft)
    for row, same in listed:
        if row.category == Category.PROVINCE and not any(draft.category for draft in same):
            near = [d for code in row.countries[:1] for d in divisions[code] if d in free]
            same += _take(_spelt_alike(row, near)[:1], free)
        drafts.replace(same, _as_draft(row, same))


def _take(drafts: list[Draft], free: set[Draft]) -> list[Draft]:
    free.difference_update(drafts)
    return drafts


def _same_entity(row: Entity, drafts: Drafts, free: set[Draft]) -> list[Draft]:
    names = [*row.names(), row.label.partition(", ")[0]]
    named = [d for d in dict.fromkeys(d for name in names for d in drafts.named(name)) if d in free]
    places = [d for d in named if d.type is EntityType.GPE and d.category]
    same = [d for d in [drafts.by_id.get(row.id)] if d in free and d]
    if row.type == EntityType.GPE:
        same += _same_place(row, places, drafts)[:1]
    if row.type in PLACES and row.category != Category.CITY and not same:  # Such as Antarctica.
        same += [d for d in places if _QID.fullmatch(d.id) and d.label == row.titles[Language.EN]]
    same += [d for d in named if d not in places and _is_same_by_names(row, d, drafts)]
    return [*dict.fromkeys(same)]


def _same_place(row: Entity, named: Sequence[Draft], drafts: Drafts) -> list[Draft]:
    """The gazetteers' places that fit. Those have many namesakes, so a name is not enough."""
    countries = [draft for draft in named if draft.category is Category.COUNTRY]
    here = [draft for draft in named if {*draft.countries} & {*row.countries}]
    if row.category == Category.COUNTRY:  # The gazetteers have Scotland as a division.
        return countries or [
            d for d in here if d.label == row.label and d.category != Category.CITY
        ]
    if "US" in row.countries and (state := row.label.partition(", ")[2]):
        here = [draft for draft in here if {*drafts.named(state)} & {*draft.links}] or [
            draft for draft in here if not drafts.named(state)
        ]
    same_level = [draft for draft in here if draft.category == row.category]
    return same_level or [draft for draft in countries if draft.label == row.label]


def _spelt_alike(row: Entity, divisions: Sequence[Draft]) -> list[Draft]:
    """ISO 3166 gives a division its local name, which often only resembles the English one."""
    ours = _core(row.label)
    start = len(ours) - len(_POINTS.sub("", ours)) + 3

    def likeness(draft: Draft) -> float:
        cores = [core for core in map(_core, draft.names["en"]) if core[:start] == ours[:start]]
        return max((ratio(ours, core[: len(ours) + 3]) for core in cores), default=0)

    return sorted((d for d in divisions if likeness(d) >= _SAME_DIVISION), key=likeness)[::-1]


def _is_same_by_names(row: Entity, draft: Draft, drafts: Drafts) -> bool:
    def has(names: Iterable[str]) -> bool:
        return any(draft in drafts.named(name) for name in names)

    chinese = [name for name in row.names() if has_han(name)]
    if row.type == EntityType.PER:  # The dictionary lists a foreigner by surname alone.
        chinese += [name.rpartition("·")[2] for name in chinese]
    is_other_level = row.category == Category.PROVINCE and "city" in (draft.description or "")
    if is_other_level or (row.type == EntityType.PER) != (draft.type is EntityType.PER):
        return False
    if has([row.label]) and has(chinese):  # A gloss's type may have been misread.
        return True
    # A row's short forms, such as "Senate", may be shared by many bodies.
    full_names = [name for name in row.aliases.get(Language.EN, []) if " " in name]
    if has(full_names) and has(chinese) and draft.type == row.type:
        return True
    if draft.type != row.type and not (draft.type in PLACES and row.type in PLACES):
        return False
    # Two characters, or a name in pinyin, are shared by many.
    is_ambiguous = "CN" in row.countries or (row.type == EntityType.PER and " " not in row.label)
    return (has([row.label]) and not is_ambiguous) or has(n for n in chinese[:1] if len(n) > 2)


def _core(name: str) -> str:
    return name_key(_KIND_OF_DIVISION.sub("", name))


def _as_draft(row: Entity, same: Sequence[Draft]) -> Draft:
    """A QID stays the id, since a KB from Wikidata has the same one."""
    ids = [row.id, *(draft.id for draft in same)]
    own = next((id_ for id_ in ids if _QID.fullmatch(id_)), row.id)
    gazetteer = [draft.popularity for draft in same if draft.type is EntityType.GPE]
    names = {lang: [name] for lang, name in row.labels.items()}
    for more in (row.aliases, *(draft.names for draft in same)):
        for lang, others in more.items():
            names[lang] = [*dict.fromkeys(names.get(lang, []) + others)]
    return Draft(
        own,
        EntityType(row.type or ""),
        max([_POPULARITY[round(row.popularity)], *gazetteer]),
        names,
        spellings=[spelling for draft in same for spelling in draft.spellings],
        links=[link for draft in same for link in draft.links],
        description=row.descriptions.get(Language.EN),
        category=Category(row.category or ""),
        countries=row.countries,
        title=row.titles[Language.EN],
        same_as=[id_ for id_ in dict.fromkeys(ids) if id_ != own],
    )
