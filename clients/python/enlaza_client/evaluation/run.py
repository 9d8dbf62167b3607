"""From gold documents, and a server or stored predictions, to an evaluation."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs
from tqdm import tqdm

from enlaza_client.annotate import with_clusters
from enlaza_client.client import StubClient
from enlaza_client.evaluation.alignment import Gold, Pair, align, as_corpus
from enlaza_client.evaluation.scores import Slice, score_slices
from enlaza_client.formats.files import FormatError
from enlaza_client.formats.labelled import read_labelled
from enlaza_client.labels import Labelled
from enlaza_client.values import ClusterMode, Document, Options, Result, Span


@dataclass(frozen=True, slots=True)
class Evaluation:
    golds: Sequence[Gold]
    pairs: Sequence[Pair]
    slices: dict[str, Slice]


def read_gold(
    paths: Sequence[Path], sources: Path | None = None, given: bool = False
) -> list[Gold]:
    """Each file is one corpus. With given mentions, only names count."""
    golds = []
    for path in paths:
        documents = read_labelled(path, sources)
        if not any(document.mentions for document in documents):
            raise FormatError(f"{path} labels no mentions, so it cannot serve as gold data")
        golds += as_corpus(documents, names_only=given)
    _check_unique([gold.document for gold in golds], "gold files")
    return golds


def read_predictions(
    paths: Sequence[Path],
    golds: Sequence[Gold],
    gold_paths: Sequence[Path] = (),
    sources: Path | None = None,
) -> list[Labelled]:
    """The last two serve answers to TAC's queries, which say nothing of where a mention is."""
    predictions = [one for path in paths for one in read_labelled(path, sources, gold_paths)]
    _check_unique(predictions, "predictions")
    texts = {gold.document.id: gold.document.text for gold in golds}
    if predictions and texts.keys().isdisjoint(document.id for document in predictions):
        raise FormatError(
            f"the predictions are for documents such as {predictions[0].id!r}, and the gold data "
            f"has none of them; its ids are like {golds[0].document.id!r}"
        )
    for document in predictions:
        if document.text and document.text != (texts.get(document.id) or document.text):
            raise FormatError(f"the predictions for {document.id!r} were made on another text")
    return predictions


def predict(
    client: StubClient,
    golds: Sequence[Gold],
    options: Options,
    given: bool,
    mode: ClusterMode = "inductive",
) -> list[Result]:
    """Stream the documents through `Link` and `Cluster`, or `Recognize` if no link is labelled."""
    documents = [as_document(gold.document, given) for gold in golds]
    links = given or any(gold.has_links for gold in golds)
    stream = client.link(documents, options) if links else client.recognize(documents)
    results = list(tqdm(stream, "Annotating", len(documents), leave=False, disable=None))
    return with_clusters(client, documents, results, mode=mode) if links else results


def evaluate(
    golds: Sequence[Gold], predictions: Iterable[Labelled], given: bool = False
) -> Evaluation:
    by_id = {document.id: document for document in predictions}
    golds = [_with_language(gold, by_id.get(gold.document.id)) for gold in golds]
    pairs = align(golds, by_id)
    return Evaluation(golds, pairs, score_slices(golds, pairs, given))


def as_document(gold: Labelled, given: bool) -> Document:
    if gold.text is None:
        raise FormatError(
            f"the gold data has no text for {gold.id!r}; give the folder of a TAC file's source "
            "documents as --sources, or score stored --predictions"
        )
    # The spans and nothing else: a gold type can betray a NIL.
    names = [Span(*m.span) for m in gold.mentions if m.kind == "NAM" and m.is_required]
    return Document(gold.id, gold.text, gold.lang, names if given else None)


def _with_language(gold: Gold, predicted: Labelled | None) -> Gold:
    if gold.document.lang or not predicted:
        return gold
    return replace(gold, document=structs.replace(gold.document, lang=predicted.lang))


def _check_unique(documents: Sequence[Labelled], what: str) -> None:
    for id_, count in Counter(document.id for document in documents).most_common(1):
        if count > 1:
            raise FormatError(
                f"the {what} hold the document {id_!r} {count} times; ids must differ"
            )
