"""What the client takes and gives. Offsets are code points, so `text[start:end]` is a mention."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

EntityType = Literal["PER", "ORG", "GPE", "LOC", "FAC"]
Kind = Literal["NAM", "NOM"]
ClusterMode = Literal["inductive", "deductive"]
ClusterOrder = Literal["oldest", "mentions", "documents", "newest"]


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
    date: str | None = None
    """In ISO 8601, with or without a time. A collection stores it, and the next two."""
    metadata: Mapping[str, str] | None = None
    source: str | None = None
    """Where it came from, such as a file's path."""


class Options(Struct, frozen=True):
    translation: Literal["off", "fallback", "always"] = "fallback"
    min_confidence: float = 0
    explain: bool = False
    """Whether to fill in `Mention.votes`."""
    names_only: bool = False
    """Whether to leave out nominals, such as "the president"."""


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


class Sentence(Struct, frozen=True):
    """The sentence is `before`, the mention's text, and `after`."""

    before: str
    after: str


class Member(Struct, frozen=True):
    document_id: str
    index: int
    """Its place among the mentions that `link` gives for the document."""
    mention: Mention
    date: str | None = None
    """Its document's. This and the fields below come only from a collection's questions."""
    metadata: Mapping[str, str] | None = None
    sentence: Sentence | None = None
    """None unless the collection keeps text."""
    corrected: bool = False
    """Whether a correction has decided its cluster."""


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
    document_count: int = 0
    first_date: str | None = None
    last_date: str | None = None


class Move(Struct, frozen=True):
    """Some of a cluster's stored mentions are now another's."""

    from_id: str
    to_id: str
    mention_count: int


class Clustering(Struct, frozen=True):
    clusters: list[Cluster]
    errors: list[Error | None]
    """One for each document, in the order given. None means that it was clustered."""
    id_changes: dict[str, str] = {}
    """For each id that the collection has retired, the one that its cluster has now."""
    moves: tuple[Move, ...] = ()
    replaced: tuple[str, ...] = ()
    """The ids of the documents that the collection already had."""


class Changes(Struct, frozen=True):
    """What a call has done to stored clusters. The fields are as in `Clustering`."""

    id_changes: dict[str, str] = {}
    moves: tuple[Move, ...] = ()


class CollectionInfo(Struct, frozen=True):
    name: str
    document_count: int
    keeps_text: bool
    error: str | None
    """Why it cannot be read, if it cannot."""


class Related(Struct, frozen=True):
    cluster: Cluster
    shared_documents: int
    of_documents: int
    """How many of the other cluster's documents were read: all, or its newest 2,000."""


class Day(Struct, frozen=True):
    date: str | None
    """None stands for the documents with no date."""
    mention_count: int
    document_count: int


class StoredDocument(Struct, frozen=True):
    document: Document
    """Its text is empty unless the collection keeps text."""
    clusters: list[Cluster]
    """Each with its members in this document."""
    offset_unit: str = "CODE_POINT"
    """Another client may have sent it with offsets in UTF16 or UTF8."""


class Correction(Struct, frozen=True):
    id: int
    time: str
    action: str
    """One of link, merge and split."""
    cluster_id: str
    arguments: tuple[str, ...]
    """The KB id or NIL, the other clusters, or the documents."""
    result_id: str
    """The id that the linked, merged or split-off cluster got."""


class Corrected(Struct, frozen=True):
    correction: Correction
    cluster: Cluster
    changes: Changes


class Relinked(Struct, frozen=True):
    document_count: int
    changes: Changes
    errors: dict[str, Error]
    """By id, the documents that could not be linked. They keep their links."""


def invalid(document_id: str, message: str) -> Result:
    """The result of a document that could not even be sent."""
    return Result(document_id, error=Error("INVALID_ARGUMENT", message))
