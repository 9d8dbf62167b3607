"""Tables for a terminal."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from enlaza_client.values import Mention, Result

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_UNLIMITED_WIDTH = 10_000


def print_table(title: str, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    columns = [Column(header, overflow="fold") for header in headers]
    table = Table(*columns, box=box.SIMPLE_HEAD, show_header=any(headers), show_edge=False)
    for row in rows:
        table.add_row(*map(_plain, row))
    console = Console(width=None if sys.stdout.isatty() else _UNLIMITED_WIDTH)
    console.print(_plain(title), style="bold")
    if table.rows:
        console.print(table)
    console.print()


def print_result(result: Result) -> None:
    if result.error:
        print_table(f"{result.id}: {result.error.code}: {result.error.message}", (), ())
        return
    headers: tuple[str, ...] = ("span", "mention", "type", "entity", "label", "confidence", "path")
    title = f"{result.id} ({result.lang})" + ("" if result.mentions else ": no mentions")
    print_table(title, headers, map(_row, result.mentions))
    explained = {(m.text, repr(m.votes)): m for m in result.mentions}.values()
    if rows := [row for mention in explained for row in _explanation(mention)]:
        headers = ("mention", "path", "looked up", "candidate", "label", "confidence", "features")
        print_table(f"{result.id}: candidates", headers, rows)


def _explanation(mention: Mention) -> Iterator[tuple[object, ...]]:
    """A row for each candidate, with those of its features that are not 0."""
    for vote in mention.votes:
        start = mention.text, vote.path, vote.name
        if not vote.candidates:
            yield *start, "none"
        for candidate in vote.candidates:
            features = " ".join(
                f"{n}={value:.2g}" for n, value in candidate.features.items() if value
            )
            yield *start, candidate.kb_id, candidate.label, f"{candidate.confidence:.2f}", features


def _row(mention: Mention) -> tuple[object, ...]:
    return (
        f"{mention.start}-{mention.end}",
        mention.text,
        f"{mention.type or '?'}{'.NOM' if mention.kind == 'NOM' else ''}",
        mention.cluster_id or mention.kb_id or "NIL",
        mention.label,
        mention.confidence and f"{mention.confidence:.2f}",
        mention.path,
    )


def _plain(value: object) -> Text:
    """Users' text stays text: no markup, and no terminal escapes."""
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    return Text("" if value is None else _UNPRINTABLE.sub(" ", str(value)))
