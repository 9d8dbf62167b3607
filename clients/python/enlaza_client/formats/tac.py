"""TAC's tab files of mentions, whose end offsets are inclusive."""

import csv
import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from enlaza_client.formats.files import at_line, numbered_lines, read_text
from enlaza_client.formats.tac_queries import Query, first_span, read_queries
from enlaza_client.formats.tac_sources import language_of, source_files, without_markup
from enlaza_client.labels import Label, Labelled, checked
from enlaza_client.values import Result

_PLACE = re.compile(r"(.+): *(\d+) *[-–] *(\d+)")
_CONFIDENCE = re.compile(r"[\d.]+")
_OTHER_TYPES = {"TTL": "OTHER", "MISC": "OTHER", "UKN": None, "": None}


class _Row(NamedTuple):
    mention: Query
    label: Label
    """Without its offsets."""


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
                mention.text,
                f"{result.id}:{mention.start}-{mention.end - 1}",
                entity,
                mention.type or "UKN",
                mention.kind,
                str(mention.confidence or 1.0),
            )
            yield "\t".join(" ".join(field.split()) for field in fields) + "\n"


def read_labelled(path: Path, sources: Path | None, gold: Sequence[Path] = ()) -> list[Labelled]:
    """Read a tab file of 2015 on, an earlier one with its queries, or neleval's own.

    Predictions may answer the queries of their `gold` files, and are read without their texts.
    """
    queries = cache(lambda: read_queries([path, *gold]))
    files = source_files(sources) if sources else {}

    @cache
    def source(id_: str) -> str:
        if not sources:
            raise ValueError("its query has no offsets, so give the documents as --sources")
        if id_ not in files:
            raise ValueError(f"{sources} has no source document {id_!r}")
        return read_text(files[id_])

    has_texts = sources and not gold
    labels: defaultdict[str, list[Label]] = defaultdict(list)
    partial = set()
    for number, line in numbered_lines(path):
        if not line.strip() or line.lower().startswith("query_id\t"):
            continue
        with at_line(path, number):
            # A quote is part of a mention's text, unless a spreadsheet has quoted every cell.
            cells = next(csv.reader([line], "excel-tab")) if line[0] == '"' else line.split("\t")
            (id_, name, span), label = _row([cell.strip() for cell in cells], queries)
            if span is None:
                span = first_span(name or "", without_markup(source(id_)))
                partial.add(id_)
            elif has_texts and name is not None:
                _check_name(source(id_), *span, name)
            label = replace(label, start=span[0], end=span[1])
            text = source(id_) if has_texts else None
            labels[id_] += checked(Labelled(id_, text, mentions=(label,))).mentions
    return [
        Labelled(
            id_,
            without_markup(source(id_)) if has_texts else None,
            language_of(id_),
            tuple(mentions),
            partial=id_ in partial,
        )
        for id_, mentions in labels.items()
    ]


def _row(cells: list[str], queries: Callable[[], Mapping[str, Query]]) -> _Row:
    if len(cells) >= 7 and (place := _PLACE.fullmatch(cells[3])):
        mention = Query(place[1], cells[2], (int(place[2]), int(place[3]) + 1))
        return _Row(mention, replace(_label(cells[4], cells[5]), kind=cells[6]))
    id_, second, third, entity, _, type_, *_ = *cells, "", "", "", "", ""
    if second.isdigit() and third.isdigit():
        return _Row(Query(id_, None, (int(second), int(third) + 1)), _label(entity, type_))
    if second and id_ in queries():
        return _Row(queries()[id_], _label(second, "" if _CONFIDENCE.fullmatch(third) else third))
    raise ValueError(
        "expected, separated by tabs and with no header: run, mention id, text, "
        "document:start-end, entity id, type and NAM or NOM; or the id of a query in an .xml "
        "file beside this one, and an entity id"
    )


def _label(entity: str, types: str) -> Label:
    type_, _, kind = types.partition("/")  # neleval writes "GPE/NAM".
    return Label(0, 0, _OTHER_TYPES.get(type_.upper(), type_), kind or "NAM", entity or "NIL")


def _check_name(source: str, start: int, end: int, name: str) -> None:
    """Offsets that miss their mention would make every score silently wrong.

    The LDC gives a mention's full string with the offsets of its head.
    """
    head, full = _letters(source[start:end]), _letters(name)
    reach = 4 * len(name) + 20
    before, after = (
        _letters(source[max(start - reach, 0) : start]),
        _letters(source[end : end + reach]),
    )
    if not any(
        full.startswith(head, at) and before.endswith(full[:at]) and after.startswith(rest)
        for at in range(len(full) if head else 0)
        for rest in [full[at + len(head) :]]
    ):
        raise ValueError(
            f"the source document has {source[start:end]!r} at the offsets of {name!r}; "
            "its line ends or its markup may have been changed"
        )


def _letters(text: str) -> str:
    return "".join(html.unescape(text).split())
