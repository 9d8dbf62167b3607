"""The options that say how files are read, and the documents that come of them."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from msgspec.structs import replace

from enlaza.cli.stored_files import StoredFiles
from enlaza_client import Document, Result
from enlaza_client.annotate import with_source
from enlaza_client.commands import log_failure
from enlaza_client.formats.documents import read_documents
from enlaza_client.formats.files import name_of
from enlaza_client.formats.readers.reading import DateOrder, Extracted, InputFormat, Reading
from enlaza_client.inputs import Input

log = logging.getLogger(__name__)


def _option(help_: str, metavar: str | None = None) -> Any:
    return typer.Option(metavar=metavar, help=help_, rich_help_panel="Reading")


def reading_options(
    text_field: Annotated[
        list[str] | None, _option("The column or key with the text. Repeat it to join some.", "F")
    ] = None,
    id_field: Annotated[str | None, _option('With "", ids come from the texts.', "F")] = None,
    lang_field: Annotated[str | None, _option('With "", languages are identified.', "F")] = None,
    date_field: Annotated[str | None, _option('With "", documents have no date.', "F")] = None,
    date_order: Annotated[DateOrder | None, _option("How to read 01/02/2026.")] = None,
    encoding: Annotated[
        str | None, _option("For files with no BOM. By default UTF-8.", "E")
    ] = None,
    input_format: Annotated[InputFormat | None, _option("Whatever the files' names say.")] = None,
) -> Reading:
    try:
        b"a".decode(encoding or "utf-8", "ignore")
    except (LookupError, UnicodeError):
        raise typer.BadParameter(
            f"there is no encoding {encoding!r}; usual ones are cp1252, gb18030, big5 and utf-16-le"
        ) from None
    return Reading(
        input_format, encoding, text_field or (), id_field, lang_field, date_field, date_order
    )


class Inputs:
    """Some files' documents, each remembered until its result comes."""

    def __init__(self, files: Sequence[Path], reading: Reading, stored: StoredFiles | None) -> None:
        """`stored` is None unless the documents go to a collection."""
        self._files, self._reading, self._stored = files, reading, stored
        self._unanswered: deque[Document] = deque()
        self._too_long: set[str] = set()
        self.have_failed = False

    def sent(self) -> Iterator[Input]:
        for file in self._files:
            for one in read_documents(file, self._reading):
                if isinstance(one, Result):
                    self._unanswered.append(Document(one.id, ""))
                    yield one
                    continue
                if self._stored:
                    one = with_source(one, file)
                    one = self._stored.identified(one) if one.id == name_of(file) else one
                # A batch on Ray may not fit in memory. Only extracted text is in its output.
                self._unanswered.append(
                    one if isinstance(one, Extracted) else replace(one, text="")
                )
                if self._stored:
                    yield self._fitted(one)
                else:
                    yield Document(one.id, one.text, one.lang, one.mentions)

    def paired(self, results: Iterable[Result]) -> Iterator[tuple[Document, Result]]:
        for result in results:
            log_failure(result)
            self.have_failed |= bool(result.error)
            document = self._unanswered.popleft()
            yield replace(document, text=result.text or document.text), result

    def _fitted(self, one: Document) -> Document:
        """A second long column, such as a page's HTML, must not keep a document out."""
        from enlaza.collections.records import METADATA_CHARACTERS

        if not one.metadata:
            return one
        room, kept = METADATA_CHARACTERS - len(one.source or ""), {}
        for name, value in sorted(one.metadata.items(), key=lambda field: len(field[1])):
            if (room := room - len(name) - len(value)) >= 0:
                kept[name] = value
            elif name not in self._too_long:
                self._too_long.add(name)
                log.warning(
                    "Where the field %r is too long for a collection, it is not stored.", name
                )
        return replace(one, metadata=kept)
