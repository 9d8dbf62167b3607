"""The TAC EDL formats: source documents with markup, and tab files of mentions.

Offsets count every character of a source document, and a tab file's end offsets are inclusive.
"""

import csv
import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

from msgspec.structs import replace

from enlaza_client.formats.files import FormatError, at_line, extension, numbered_lines, open_text
from enlaza_client.labels import Label, Labelled, checked
from enlaza_client.values import Result

SOURCE_EXTENSIONS = {".xml", ".sgm", ".sgml"}

_TAG = re.compile(r"<(/?)([A-Za-z?!][^\s/<>]*)[^<>]*?(/?)>")
_INLINE_TAGS = {"a", "b", "i", "u", "em", "strong", "span", "img"}
_CHARACTER_REFERENCE = re.compile(r"&#?\w+;")
_JOINER = "\u2060"  # Invisible to the recogniser and to name keys, so it can pad.
_PLACE = re.compile(r"(.+):(\d+)-(\d+)")
_SOURCE_SUFFIXES = re.compile(r"(?i)(?:\.(?:nw|df|mpdf|cmp|rsd|xml|sgml?|txt|gz|bz2|xz|zst))+$")
_LANGUAGE_IN_ID = re.compile(r"(?i)(?:^|[_-])(eng|spa|cmn)[_-]")
_LANGUAGES = {"eng": "en", "spa": "es", "cmn": "zh"}
_OTHER_TYPES = {"TTL": "OTHER", "MISC": "OTHER", "UKN": None, "": None}

_Row = tuple[str, Label, str | None]
"""A document id, a label, and the mention's text if the file gives it."""


def source_id(path: Path) -> str:
    return _SOURCE_SUFFIXES.sub("", path.name)


def read_source(path: Path) -> str:
    with open_text(path) as file:
        return file.read()


def without_markup(source: str) -> str:
    """Blank out tags and quoted posts, which hold no mentions. Every offset stays as it was."""
    parts, at, quotes = [], 0, 0
    for tag in _TAG.finditer(source):
        closing, name, empty = tag[1], tag[2].lower(), tag[3]
        between = source[at : tag.start()]
        parts.append(" " * len(between) if quotes else between)
        parts.append(("" if name in _INLINE_TAGS else "\n\n").ljust(len(tag[0])))
        if name == "quote" and not empty:
            quotes = max(quotes - 1, 0) if closing else quotes + 1
        at = tag.end()
    text = "".join(parts) + source[at:]
    return _CHARACTER_REFERENCE.sub(lambda m: html.unescape(m[0]).ljust(len(m[0]), _JOINER), text)


def result_lines(results: Iterable[Result]) -> Iterator[str]:
    """TAC 2015 lines: run, mention id, text, place, entity, type, kind and confidence."""
    numbers = count(1)
    for result in results:
        for mention in result.mentions:
            number = next(numbers)
            entity = mention.cluster_id or mention.kb_id or f"NIL{number}"
            fields = (
                "enlaza",
                f"M{number:07}",
                mention.text.replace(_JOINER, ""),
                f"{result.id}:{mention.start}-{mention.end - 1}",
                entity,
                mention.type or "UKN",
                mention.kind,
                str(mention.confidence or 1.0),
            )
            yield "\t".join(" ".join(field.split()) for field in fields) + "\n"


def read_labelled(path: Path, sources: Path | None) -> list[Labelled]:
    """Read a tab file of 2015 on, one of 2014 beside its query XML, or neleval's own."""
    queries = _read_queries(path.with_suffix(".xml"))
    files = _source_files(sources) if sources else {}
    texts: dict[str, str | None] = {}
    labels: defaultdict[str, list[Label]] = defaultdict(list)
    for number, line in numbered_lines(path):
        if not line.strip():
            continue
        with at_line(path, number):
            # A quote is part of a mention's text, unless a spreadsheet has quoted every cell.
            cells = next(csv.reader([line], "excel-tab")) if line[0] == '"' else line.split("\t")
            id_, label, name = _row([cell.strip() for cell in cells], queries)
            if id_ not in texts:
                if sources and id_ not in files:
                    raise ValueError(f"{sources} has no source document {id_!r}")
                texts[id_] = read_source(files[id_]) if sources else None
            _check_name(texts[id_], label, name)
            labels[id_] += checked(Labelled(id_, texts[id_], mentions=(label,))).mentions
    return [
        Labelled(id_, text and without_markup(text), _language(id_), tuple(labels[id_]))
        for id_, text in texts.items()
    ]


def _row(cells: list[str], queries: dict[str, _Row]) -> _Row:
    if len(cells) >= 7 and (place := _PLACE.fullmatch(cells[3])):
        label = _label(int(place[2]), int(place[3]), cells[4], cells[5])
        return place[1], replace(label, kind=cells[6]), cells[2]
    if len(cells) >= 3 and cells[1].isdigit() and cells[2].isdigit():
        entity, _, type_ = [*cells[3:], "", "", ""][:3]
        return cells[0], _label(int(cells[1]), int(cells[2]), entity, type_), None
    if len(cells) >= 3 and cells[0] in queries:
        id_, asked, name = queries[cells[0]]
        return id_, _label(asked.start, asked.end - 1, cells[1], cells[2]), name
    raise ValueError(
        "expected, separated by tabs and with no header: run, mention id, text, "
        "document:start-end, entity id, type and NAM or NOM"
    )


def _label(start: int, last: int, entity: str, type_: str) -> Label:
    return Label(start, last + 1, _OTHER_TYPES.get(type_.upper(), type_), kb_id=entity or "NIL")


def _read_queries(path: Path) -> dict[str, _Row]:
    if not path.exists():
        return {}
    try:
        return {
            query.attrib["id"]: (
                query.findtext("docid", ""),
                Label(int(query.findtext("beg", "")), int(query.findtext("end", "")) + 1),
                query.findtext("name"),
            )
            for query in ElementTree.parse(path).iter("query")
        }
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise FormatError(f"{path} is not a TAC query file: {error}") from error


def _source_files(folder: Path) -> dict[str, Path]:
    wanted = {*SOURCE_EXTENSIONS, ".txt"}
    return {
        source_id(path): path for path in sorted(folder.rglob("*")) if extension(path) in wanted
    }


def _check_name(source: str | None, label: Label, name: str | None) -> None:
    """Offsets that miss their mention would make every score silently wrong."""
    if source is not None and name is not None:
        found = source[label.start : label.end]
        if "".join(html.unescape(found).split()) != "".join(html.unescape(name).split()):
            raise ValueError(
                f"the source document has {found!r} at the offsets of {name!r}; "
                "its line ends or its markup may have been changed"
            )


def _language(document_id: str) -> str | None:
    found = _LANGUAGE_IN_ID.search(document_id)
    return _LANGUAGES[found[1].lower()] if found else None
