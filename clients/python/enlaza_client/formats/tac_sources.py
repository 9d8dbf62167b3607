"""TAC's source documents. Offsets count every character of one, its markup too."""

import re
from pathlib import Path

from enlaza_client.formats.files import extension, name_of
from enlaza_client.values import Document

_EXTENSIONS = {".xml", ".sgm", ".sgml", ".txt"}
_TAG = re.compile(r"<(/?)([A-Za-z?!][^\s/<>]*+)[^<>]*?(/?)>")
_INLINE_TAGS = {"a", "b", "i", "u", "em", "strong", "span", "img"}
_SUFFIXES = re.compile(r"(?i)(?:\.(?:nw|df|mpdf|cmp|rsd|xml|sgml?|txt|gz|bz2|xz|zst))+$")
_LANGUAGE_IN_ID = re.compile(r"(?i)(?:^|[_-])(eng|spa|cmn)[_-]")
_LANGUAGES = {"eng": "en", "spa": "es", "cmn": "zh"}
_POST = re.compile(r"<post\s[^<>]*\bauthor=")
_ID = re.compile(r"<doc\s+id=.([^<>]*)")


def is_source(root: str, source: str) -> bool:
    """Whether XML with this first tag is TAC's: its news, or a thread of its forums."""
    if root == "doc" and (id_ := _ID.search(source)) and language_of(id_[1]):
        return True
    return root == "DOC" or (root in ("doc", "post", "headline") and bool(_POST.search(source)))


def source_document(path: Path, source: str) -> Document:
    return Document(source_id(path), without_markup(source))


def source_id(path: Path) -> str:
    return _SUFFIXES.sub("", name_of(Path(path.name)))


def source_files(folder: Path) -> dict[str, Path]:
    paths = sorted(folder.rglob("*"))
    return {source_id(path): path for path in paths if extension(path) in _EXTENSIONS}


def language_of(document_id: str) -> str | None:
    found = _LANGUAGE_IN_ID.search(document_id)
    return _LANGUAGES[found[1].lower()] if found else None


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
    return "".join(parts) + source[at:]
