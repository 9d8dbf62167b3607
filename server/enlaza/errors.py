"""Every error that a user can cause. A message gives the value, the limit and the way out."""

from typing import ClassVar


class EnlazaError(Exception):
    """An error whose message is meant for the user."""


class SettingError(EnlazaError, ValueError):
    """A setting is unknown, or has a value that it cannot take."""


class ModelError(EnlazaError):
    """A model cannot be found, verified or loaded."""


class KnowledgeBaseError(EnlazaError):
    """A KB cannot be compiled or opened."""


class ServerError(EnlazaError):
    """The server cannot start."""


class CollectionError(EnlazaError):
    """A collection cannot be read or written."""


class UnfinishedError(EnlazaError):
    """A `Cluster` stream ended without its `finish` message."""


class WorkerLostError(EnlazaError):
    def __init__(self) -> None:
        super().__init__("two workers in a row died or hung with it; see the server's log")


class NoWorkerError(EnlazaError):
    def __init__(self) -> None:
        super().__init__("no worker can start; try another replica, and see this server's log")


class OverloadedError(EnlazaError):
    """A call fits the limits, but not beside the others that are open."""


class NotFoundError(EnlazaError):
    """There is no such collection or cluster."""


class DocumentError(EnlazaError):
    """One document cannot be processed. The message never quotes its text."""

    code: ClassVar[str]
    """The API's name for this kind of error."""


class DocumentTooLargeError(DocumentError):
    code = "TOO_LARGE"


class UnsupportedLanguageError(DocumentError):
    code = "UNSUPPORTED_LANGUAGE"


class InvalidArgumentError(DocumentError):
    code = "INVALID_ARGUMENT"


class DuplicateIdError(DocumentError):
    code = "DUPLICATE_ID"


class OtherKnowledgeBaseError(DocumentError):
    code = "KB_MISMATCH"
