"""Reading gold documents for training: their text, their heads and their folds."""

from hashlib import sha1

import regex
from msgspec import structs

from enlaza.document import Document, Kind, Span
from enlaza.text.language import identify_language, parse_language
from enlaza.text.view import ViewedDocument, view_of
from enlaza_client.labels import Label, Labelled

FOLDS = 5

# An English noun phrase's head is the last word before its first complement.
_COMPLEMENT = regex.compile(
    r"\s(?:of|in|at|on|with|from|for|to|by|near|who|whom|whose|which|that|where|and|or|de)\s|[,;(—]|$"
)
_LAST_WORD = regex.compile(r"(?r)\p{L}+")
_NO_NOUN = regex.compile(r"(?i)(?:some|any|every|no)?(?:one|body)|others?|all|those|many")


def as_document(labelled: Labelled) -> Document:
    text = labelled.text or ""
    lang = parse_language(labelled.lang) if labelled.lang else identify_language(text)
    return Document(labelled.id, text, lang)


def gold_in_view(gold: Labelled) -> Labelled:
    """The plain view of a gold document, with its labels moved there.

    Give this to `find_mentions` and `link_names`. `Pipeline.recognize` and `Pipeline.link` make
    the view themselves, and take the document as it is.
    """
    spans = [span for m in gold.mentions for span in (Span(m.start, m.end), Span(*m.span))]
    viewed = ViewedDocument(as_document(gold), spans)
    labels = tuple(
        structs.replace(m, start=whole.start, end=whole.end, head=m.head and (head.start, head.end))
        for m, whole, head in zip(gold.mentions, viewed.given[::2], viewed.given[1::2], strict=True)
    )
    labelled = gold.eval_span and view_of(gold.text or "").from_sent(*gold.eval_span)
    return structs.replace(gold, text=viewed.document.text, mentions=labels, eval_span=labelled)


def fold_of(document_id: str, folds: int = FOLDS) -> int:
    """Translations share the part of an id after the slash, and so share a fold."""
    name = document_id.partition("/")[2] or document_id
    return int(sha1(name.encode()).hexdigest(), 16) % folds


def head_of(text: str, mention: Label) -> tuple[int, int]:
    """A name without its article and title, or a nominal's noun. Empty if there is none."""
    start, end = mention.span
    if mention.kind == Kind.NAM:
        opening = regex.match(r"(?:(?:[Tt]he|Mrs?\.?|Miss|Dr\.?|Sir|\p{Ll}+) )*", text[start:end])
        return start + (opening.end() if opening else 0), end
    complement = _COMPLEMENT.search(text, start, end)
    noun = _LAST_WORD.search(text, start, complement.start() if complement else end)
    return noun.span() if noun and not _NO_NOUN.fullmatch(noun[0]) else (start, start)
