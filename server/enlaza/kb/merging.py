"""Making one record out of two with the same id."""

from collections.abc import Mapping

from enlaza.kb.entity import Entity, Names


def merged(earlier: Entity, later: Entity) -> Entity:
    """The later one's values win, lists are joined, and a name that loses becomes an alias."""
    displaced = [
        {lang: [name] for lang, name in old.items() if new.get(lang, name) != name}
        for old, new in ((earlier.labels, later.labels), (earlier.titles, later.titles))
    ]
    return Entity(
        id=later.id,
        type=later.type or earlier.type,
        labels=earlier.labels | later.labels,
        aliases=_joined(earlier.aliases, later.aliases, *displaced),
        redirects=_joined(earlier.redirects, later.redirects),
        titles=earlier.titles | later.titles,
        descriptions=earlier.descriptions | later.descriptions,
        popularity=later.popularity or earlier.popularity,
        links=[*dict.fromkeys(earlier.links + later.links)],
        anchors={
            lang: earlier.anchors.get(lang, {}) | later.anchors.get(lang, {})
            for lang in earlier.anchors | later.anchors
        },
        disambiguations=_joined(earlier.disambiguations, later.disambiguations),
        text=earlier.text | later.text,
        url=later.url or earlier.url,
        same_as=[*dict.fromkeys(earlier.same_as + later.same_as)],
        category=later.category or earlier.category,
        countries=[*dict.fromkeys(later.countries + earlier.countries)],
        attributes=earlier.attributes | later.attributes,
    )


def _joined(*several: Mapping[str, list[str]]) -> Names:
    joined: Names = {}
    for names in several:
        for lang, more in names.items():
            joined[lang] = [*dict.fromkeys(joined.get(lang, []) + more)]
    return joined
