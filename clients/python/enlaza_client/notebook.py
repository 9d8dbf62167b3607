"""Results highlighted in a notebook. Styles are inline, since notebooks drop style sheets."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape

from enlaza_client.values import Mention, Result

_COLOURS = {
    "PER": "#e07b00",
    "ORG": "#2b7de9",
    "GPE": "#1a9e55",
    "LOC": "#00a5b5",
    "FAC": "#a352d6",
}
_SMALL = "font-size:.75em;opacity:.8"


@dataclass(frozen=True, slots=True)
class Highlighted:
    html: str

    def _repr_html_(self) -> str:
        return self.html


def highlighted(results: Iterable[Result]) -> Highlighted:
    """Several results as one output. A single `Result` shows highlighted by itself."""
    return Highlighted("".join(map(_result_html, results)))


def _result_html(result: Result) -> str:
    if result.error:
        body = escape(f"{result.error.code}: {result.error.message}")
    elif result.text is None:
        body = " ".join(map(_mark, result.mentions))
    else:
        body = "".join(_pieces(result.text, result.mentions))
    # The classes keep Jupyter from typesetting what stands between two dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="margin-bottom:1em">'
        f'<div style="{_SMALL}">{escape(result.id)}</div>'
        f'<div lang="{escape(result.lang or "")}" style="white-space:pre-wrap;line-height:2">'
        f"{body}</div></div>"
    )


def _pieces(text: str, mentions: Iterable[Mention]) -> Iterator[str]:
    """Of two mentions that overlap, the first shows, or the longer."""
    at = 0
    for mention in sorted(mentions, key=lambda m: (m.start, -m.end)):
        if mention.start >= at:
            yield escape(text[at : mention.start]) + _mark(mention)
            at = mention.end
    yield escape(text[at:])


def _mark(mention: Mention) -> str:
    colour = _COLOURS.get(mention.type or "", "#888888")
    entity = escape(mention.kb_id or "")
    if mention.url and mention.url.startswith(("https://", "http://")):
        entity = f'<a href="{escape(mention.url)}" target="_blank" rel="noopener">{entity}</a>'
    note = f"{mention.label}, {mention.confidence or 0:.2f}" if mention.kb_id else "not linked"
    line = "solid" if mention.kb_id else "dotted"
    return (
        f'<mark title="{escape(note)}" style="color:inherit;background:{colour}33;'
        f'border-bottom:2px {line} {colour};padding:.1em .2em">{escape(mention.text)} '
        f'<span style="{_SMALL}">{escape(mention.type or "")} {entity}</span></mark>'
    )
