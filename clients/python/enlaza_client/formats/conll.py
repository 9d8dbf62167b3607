"""CoNLL columns: a token a line, with a BIO or BIOES tag last, or with AIDA's link columns."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from enlaza_client.formats.files import at_line, numbered_lines, opened
from enlaza_client.labels import TYPES, Label, Labelled, id_of_title, id_of_url

_TAG = re.compile(r"(?i)O|([BIESLUM])[-_](.+?)(?:\.(NAM|NOM))?")
_CJK = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_YAGO_ESCAPE = re.compile(r"\\u([0-9A-Fa-f]{4})")
_POSITIONED = re.compile(r"(\ufffd+|.)\d+")
_TYPES = {type_: type_ for type_ in TYPES} | {
    "PERSON": "PER",
    "ORGANIZATION": "ORG",
    "ORGANISATION": "ORG",
    "CORPORATION": "ORG",
    "GROUP": "ORG",
    "LOCATION": "PLACE",
    "FACILITY": "FAC",
}


class _Token(NamedTuple):
    text: str
    position: str = "O"
    label: Label = Label(0, 0)


_Sentence = list[_Token]


def is_conll(path: Path) -> bool:
    """Whether a file starts with a document's mark, or with a token and its tag."""
    with opened(path) as file:
        first, *others = file.opening.partition("\n")[0].rstrip().split("\t")
    has_offsets = others[:1] and others[0].isdigit()
    is_tagged = others and not has_offsets and _TAG.fullmatch(others[-1])
    return first.startswith("-DOCSTART-") or bool(is_tagged and others[-1][1:2] in ("", "-"))


def read_labelled(path: Path) -> list[Labelled]:
    """Without -DOCSTART- lines, each sentence is a document."""
    documents = list(_read_documents(path))
    tokens = [token for _, sentences in documents for sentence in sentences for token in sentence]
    # The Weibo corpus follows each character with its position in its word.
    positioned = all(_POSITIONED.fullmatch(token.text) for token in tokens)
    # Where no place is a GPE, LOC means any place.
    any_place = all(token.label.type != "GPE" for token in tokens)
    seen: Counter[str] = Counter()
    labelled = []
    for name, sentences in documents:
        text, labels = _joined(sentences, positioned)
        if any_place:
            labels = [replace(m, type="PLACE") if m.type == "LOC" else m for m in labels]
        # Named by its text, so that a file of predictions gives the same id.
        id_ = name or hashlib.sha256(text.encode()).hexdigest()[:12]
        seen[id_] += 1
        labelled.append(
            Labelled(id_ + (f"-{seen[id_]}" if seen[id_] > 1 else ""), text, None, (*labels,))
        )
    return labelled


def _read_documents(path: Path) -> Iterator[tuple[str, list[_Sentence]]]:
    lines = list(numbered_lines(path))
    has_documents = any(line.startswith("-DOCSTART-") for _, line in lines)
    # AIDA leaves the tokens outside mentions bare.
    is_aida = any(line.split("\t")[1:2] == ["B"] for _, line in lines)
    name = ""
    sentences: list[_Sentence] = [[]]
    for number, line in [*lines, (0, "-DOCSTART-")]:
        if line.startswith("-DOCSTART-") or not (line.strip() or has_documents):
            if any(sentences):
                yield name, [sentence for sentence in sentences if sentence]
            name, sentences = line.partition("(")[2].rstrip(") \t"), [[]]
        elif not line.strip():
            sentences.append([])
        elif not (line.startswith("# ") and not _TAG.fullmatch(line.split()[-1])):
            with at_line(path, number):
                sentences[-1].append(_aida_token(line) if is_aida else _tagged_token(line))


def _tagged_token(line: str) -> _Token:
    text, *columns = re.split(r"[ \t]+", line.rstrip(" \t"))
    tag = _TAG.fullmatch(columns[-1]) if columns else None
    if not tag:
        raise ValueError("expected a token and then a tag such as B-PER or O, with no header")
    if not tag[1]:
        return _Token(text)
    label = Label(0, 0, _TYPES.get(tag[2].upper(), "OTHER"), (tag[3] or "NAM").upper())
    return _Token(text, tag[1].upper(), label)


def _aida_token(line: str) -> _Token:
    text, position, _, entity, url, *_ = [*line.split("\t"), "", "", "", ""]
    title = _YAGO_ESCAPE.sub(lambda found: chr(int(found[1], 16)), entity)
    kb_id = "NIL" if title in ("", "--NME--") else id_of_url(url.strip()) or id_of_title(title)
    return _Token(text, position or "O", Label(0, 0, kb_id=kb_id))


def _joined(sentences: list[_Sentence], positioned: bool) -> tuple[str, list[Label]]:
    text = ""
    labels: list[Label] = []
    for sentence in sentences:
        previous = _Token("")
        for token in sentence:
            word = token.text[0] if positioned else token.text
            if previous.text and not (positioned or _CJK.match(word) or _CJK.match(text[-1])):
                text += " "
            start, text = len(text), text + word
            is_open = previous.position in "BIM" and previous.label == token.label
            if token.position in "IMEL" and is_open:
                labels[-1] = replace(labels[-1], end=len(text))
            elif token.position != "O":
                labels.append(replace(token.label, start=start, end=len(text)))
            previous = token
        text += "\n\n"
    return text.removesuffix("\n\n"), labels
