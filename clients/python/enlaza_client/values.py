"""What the client takes and gives. Offsets are code points, so `text[start:end]` is a mention."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

EntityType = Literal["PER", "ORG", "GPE", "LOC", "FAC"]
Kind = Literal["NAM", "NOM"]
ClusterMode = Literal["inductive", "deductive"]


class Span(Struct, frozen=True):
    start: int
    end: int
    type: EntityType | None = None
    kind: Kind = "NAM"


class Document(Struct, frozen=True):
    id: str
    text: str
    lang: str | None = None
    """None asks the server to identify it."""
    mentions: Sequence[Span] | None = None
    """If not None, exactly these spans are linked."""


class Options(Struct, frozen=True):
    translation: Literal["off", "fallback", "always"] = "fallback"
    min_confidence: float = 0
    explain: bool = False
    """Whether to fill in `Mention.votes`."""


DEFAULTS = Options()


class Candidate(Struct, frozen=True):
    kb_id: str
    label: str
    confidence: float
    features: dict[str, float]


class Vote(Struct, frozen=True):
    path: str
    name: str
    kb_id: str | None
    confidence: float | None
    normalized_confidence: float | None
    candidates: tuple[Candidate, ...]


class Mention(Struct, frozen=True):
    start: int
    end: int
    text: str
    type: str | None
    kind: str
    kb_id: str | None = None
    """None means NIL. The next four fields are then None too."""
    label: str | None = None
    url: str | None = None
    confidence: float | None = None
    path: str | None = None
    cluster_id: str | None = None
    votes: tuple[Vote, ...] = ()
    attributes: dict[str, str] = {}
    """The other columns of the entity's row, in a KB built from a spreadsheet."""

    def __hash__(self) -> int:
        return hash((self.start, self.end, self.text, self.kb_id))


class Error(Struct, frozen=True):
    code: str
    message: str


class Result(Struct, frozen=True):
    """One document's mentions, or else its error."""

    id: str
    lang: str | None = None
    mentions: tuple[Mention, ...] = ()
    error: Error | None = None
    kb_fingerprint: str = ""
    """The version of the KB that the links point into."""
    warnings: tuple[str, ...] = ()
    text: str | None = None
    """The document's, which the offsets refer to."""

    def _repr_html_(self) -> str:
        from enlaza_client.notebook import highlighted  # It imports this module.

        return highlighted([self]).html


class Member(Struct, frozen=True):
    document_id: str
    index: int
    """Its place among the mentions that `link` gives for the document."""
    mention: Mention


class Cluster(Struct, frozen=True):
    id: str
    kb_id: str | None
    type: str | None
    label: str
    members: list[Member]
    names: dict[str, str] = {}
    """The best one in each language that has any."""
    other_names: tuple[str, ...] = ()
    mention_count: int = 0
    """In a collection, stored mentions too."""


class Clustering(Struct, frozen=True):
    clusters: list[Cluster]
    errors: list[Error | None]
    """One for each document, in the order given. None means that it was clustered."""
    id_changes: dict[str, str] = {}
    """For each id that the collection has retired, the one that it now resolves to."""


def invalid(document_id: str, message: str) -> Result:
    """The result of a document that could not even be sent."""
    return Result(document_id, error=Error("INVALID_ARGUMENT", message))
