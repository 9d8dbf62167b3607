"""The record that describes a language to the stages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto


class Script(Enum):
    ALPHABET = auto()
    """Latin, or any other script that has letters and puts spaces between words."""
    HAN = auto()


@dataclass(frozen=True, slots=True)
class NameRules:
    """Words are folded, as `enlaza.names.keys` folds them."""

    titles: Sequence[str] = ()
    """What stands before a person's name, and is never part of it."""
    ranks: Sequence[str] = ()
    """What may be part of a person's name, or may not: "King", "Don"."""
    particles: Sequence[str] = ()
    """The words that stay in lower case inside a name."""
    nicknames: Sequence[str] = ()
    """Entries such as `ed=edward,edmund`."""
    titles_by_gender: Sequence[Sequence[str]] = ()
    divisions: Sequence[str] = ()
    """Words for a country's first-level divisions, which writers use for one another."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Words that have two spellings."""
    surnames: int = 1
    """How many a full name ends in. A person is called by the first of them."""
    generic_prefixes: Sequence[str] = ()
    """Articles and the like, without which a name is still the same name."""
    generic_suffixes: Sequence[str] = ()
    """The same at the end: legal forms, and words for a kind of place."""
    place_endings: Sequence[str] = ()
    """What a KB may add to the name of a place."""
    abbreviations: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Patterns:
    """Regular expressions for the words around a mention. An empty one never matches."""

    joint: str = ""
    """What joins two names into one larger span."""
    conjunction: str = ""
    definite: str = ""
    """What stands before a definite noun. The group `modifiers` holds its adjectives."""
    indefinite: str = ""
    complement: str = ""
    """A word that opens a noun's complement."""
    copula: str = ""
    article: str = ""


@dataclass(frozen=True, slots=True)
class Nationalities:
    adjectives: str
    """Entries such as `KR=South_Korean,Korean`, with white space between them."""
    endings: Sequence[str] = ("",)
    """What inflection may add to an adjective, or put in place of a final o."""
    full_name: str | None = None
    """Where the adjective follows a body's name, a template with `body` and `country`."""


@dataclass(frozen=True, slots=True)
class Codes:
    """What other software and data call the language. Of several codes, the best is first."""

    stanza: str
    wikidata: Sequence[str]
    cldr: Sequence[str]
    gettext: Sequence[str] = ()
    apertium: str | None = None
    """Its pair into English."""


@dataclass(frozen=True, slots=True)
class Rules:
    name: str
    script: Script
    codes: Codes
    sample: str
    """A sentence with names, which a worker links once before it takes any work."""
    names: NameRules = NameRules()
    patterns: Patterns = Patterns()
    sentence_openers: Sequence[str] = ()
    """Adverbs that stand where a name would, in a language that leaves its subjects out."""
    pointer_nouns: Sequence[str] = ()
    """Nouns that do little but refer back to a name, such as "company"."""
    collective_nouns: Sequence[str] = ()
    """Nouns for several people that have no plural ending."""
    nationalities: Nationalities | None = None
    sports: Mapping[str, str] = field(default_factory=dict)
    """The English for the words that tell one of a country's teams from the others."""
    latin_is_english: bool = False
    """Whether a name in Latin script needs no translation."""
    stanza_has_one_place_type: bool = False
    window: int = 3_000
    """The characters that one step recognises: about 700 word pieces."""
    longest_sentence: int = 500
    """The characters that the tagger reads at once. It was trained on up to 160 word pieces."""
    link_context: int = 70
    """The characters on each side of a name that the linker reads."""
    cluster_context: int = 320
    """The same for the clusterer."""
    body_words: Sequence[str] = ()
    """Folded words that say what kind of body a name is, and not which one."""
