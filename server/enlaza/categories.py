"""Finer kinds of entity than the five types."""

from enum import StrEnum, auto


class Category(StrEnum):
    """Models give their probabilities in this order, so a new one goes last."""

    POLITICIAN = auto()
    """Also diplomats, judges and officials."""
    ROYAL = auto()
    SOLDIER = auto()
    CLERIC = auto()
    EXECUTIVE = auto()
    ATHLETE = auto()
    """Also coaches."""
    MUSICIAN = auto()
    ACTOR = auto()
    """Also directors and presenters."""
    WRITER = auto()
    """Also journalists."""
    ARTIST = auto()
    SCIENTIST = auto()
    ACTIVIST = auto()
    PRIVATE = auto()
    """A person with no public role."""

    COMPANY = auto()
    MEDIA = auto()
    TEAM = auto()
    LEAGUE = auto()
    """Also sports federations."""
    PARTY = auto()
    GOVERNMENT = auto()
    """Ministries, agencies, police forces and central banks."""
    LEGISLATURE = auto()
    COURT = auto()
    MILITARY = auto()
    """Also armed groups."""
    INTERNATIONAL = auto()
    UNIVERSITY = auto()
    """Also schools and institutes."""
    NONPROFIT = auto()
    BAND = auto()

    COUNTRY = auto()
    PROVINCE = auto()
    """Any division of a country, down to districts."""
    CITY = auto()

    WATER = auto()
    LANDFORM = auto()
    REGION = auto()
    """An area with no government."""

    BUILDING = auto()
    TRANSPORT = auto()
    """Airports, roads, bridges, ports and lines."""

    @property
    def type(self) -> str:
        """The type that entities of this category have."""
        return _TYPES[self]


_FIRST_OF_ITS_TYPE = {
    Category.POLITICIAN: "PER",
    Category.COMPANY: "ORG",
    Category.COUNTRY: "GPE",
    Category.WATER: "LOC",
    Category.BUILDING: "FAC",
}
CATEGORIES = tuple(Category)
_TYPES = {
    category: type_
    for first, type_ in _FIRST_OF_ITS_TYPE.items()
    for category in CATEGORIES[CATEGORIES.index(first) :]
}
_FIELDS = (
    {Category.POLITICIAN, Category.ROYAL, Category.SOLDIER, Category.EXECUTIVE, Category.ACTIVIST},
    {Category.MUSICIAN, Category.ACTOR, Category.WRITER, Category.ARTIST},
    {Category.SCIENTIST, Category.WRITER, Category.CLERIC, Category.ACTIVIST},
    {Category.GOVERNMENT, Category.LEGISLATURE, Category.COURT, Category.MILITARY, Category.PARTY},
    {Category.COMPANY, Category.MEDIA},
    {Category.INTERNATIONAL, Category.NONPROFIT, Category.LEAGUE, Category.UNIVERSITY},
)


def are_akin(one: Category, other: Category) -> bool:
    """Whether one entity is often both, as a singer may act."""
    return one is other or any({one, other} <= field for field in _FIELDS)
