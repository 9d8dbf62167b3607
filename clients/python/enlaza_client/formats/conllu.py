"""CoNLL-U with entities in the bracket notation of CorefUD and GUM."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import conllu
from conllu.exceptions import ParseException

from enlaza_client.formats.files import FormatError, read_text
from enlaza_client.labels import Label, Labelled, id_of_title

_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_TYPES = {"person": "PER", "organization": "ORG", "place": "PLACE", "location": "PLACE"}
_KINDS = {"PROPN": "NAM", "NOUN": "NOM"}
_INSIDE_A_NAME = {"PROPN", "ADP", "DET", "CCONJ"}

_Spans = dict[int, tuple[int, int]]


def read_labelled(path: Path) -> list[Labelled]:
    content = read_text(path).replace("\r\n", "\n")
    try:
        documents: list[tuple[str, list[conllu.TokenList]]] = []
        fields: list[str] = []
        for sentence in conllu.parse(content):
            if "newdoc id" in sentence.metadata or not documents:
                documents.append((sentence.metadata.get("newdoc id", path.stem), []))
            documents[-1][1].append(sentence)
            fields = fields or sentence.metadata.get("global.Entity", "").split("-")[1:]
        if not fields:
            raise FormatError(f"{path} has no '# global.Entity' line, so it labels no entities")
        return [_document(id_, sentences, fields) for id_, sentences in documents]
    except (ParseException, LookupError) as error:
        raise FormatError(f"{path} is not CoNLL-U with balanced entities: {error}") from error


def _document(id_: str, sentences: list[conllu.TokenList], fields: list[str]) -> Labelled:
    text = ""
    labels: list[Label] = []
    for sentence in sentences:
        written, spans = _written(sentence, len(text))
        text += written.rstrip() + "\n\n"
        for first, last, (group, *values) in _phrases(sentence):
            entity = dict(zip(fields, values, strict=False))
            words = [w for w in sentence if w["id"] in spans and first <= w["id"] <= last]
            head = next(word for word in words if not first <= (word["head"] or 0) <= last)
            if kind := _KINDS.get(head["upos"]):
                first, last = _name_around(head, words) if kind == "NAM" else (head["id"],) * 2
                title = entity.get("identity")
                kb_id = id_of_title(title) if title else f"NIL:{id_}/{group}"
                type_ = _TYPES.get(entity.get("etype", ""), "OTHER")
                linked = kb_id if "identity" in fields else None
                labels.append(Label(spans[first][0], spans[last][1], type_, kind, linked))
    return Labelled(id_, text, None, tuple(labels))


def _written(sentence: conllu.TokenList, offset: int) -> tuple[str, _Spans]:
    """A sentence's text, and each word's offsets. The words of "del" share its offsets."""
    text = ""
    spans: _Spans = {}
    for token in sentence:
        first, joint, last = (
            token["id"] if isinstance(token["id"], tuple) else (token["id"], "-", token["id"])
        )
        if joint != "-" or first in spans:
            continue
        start, text = offset + len(text), text + token["form"]
        spans |= dict.fromkeys(range(first, last + 1), (start, offset + len(text)))
        text += "" if (token["misc"] or {}).get("SpaceAfter") == "No" else " "
    # English "Mecca's" is one token too, but its words spell it out and can have their own offsets.
    at = 0
    for word in (token for token in sentence if token["id"] in spans):
        start = max(at, spans[word["id"]][0])
        if text.startswith(word["form"], start - offset):
            at = start + len(word["form"])
            spans[word["id"]] = (start, at)
    return text, spans


def _phrases(sentence: conllu.TokenList) -> Iterator[tuple[int, int, list[str]]]:
    opened: defaultdict[str, list[tuple[int, list[str]]]] = defaultdict(list)
    for word in sentence:
        if not isinstance(word["id"], int):
            continue
        for opening, closed_at_once, closing in _BRACKET.findall(
            (word["misc"] or {}).get("Entity", "")
        ):
            values = opening.split("-")
            if opening:
                opened[values[0]].append((word["id"], values))
            if (closed_at_once or closing) and opened[closing or values[0]]:
                first, values = opened[closing or values[0]].pop()
                yield first, word["id"], values


def _name_around(head: conllu.Token, words: list[conllu.Token]) -> tuple[int, int]:
    """The run of capitalised words that holds the head, with any small words inside it."""
    by_id = {word["id"]: word for word in words}
    ends = []
    for step in (-1, 1):
        at = end = head["id"]
        while word := by_id.get(at := at + step):
            if word["form"][0].isupper() and word["upos"] != "DET":
                end = at
            elif step < 0 or word["upos"] not in _INSIDE_A_NAME or word["form"] in ("in", "at"):
                break
        ends.append(end)
    return ends[0], ends[1]
