"""English recognition against the transformers pipeline, on the same cores and the same text."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import torch
import typer
from transformers import pipeline

from benchmarks.corpora import Corpora
from enlaza.document import Language
from enlaza.settings import Settings
from enlaza.text.sentences import split_sentences
from enlaza_client import Client, Document
from examples.demo import server

_PEER = "dslim/bert-base-NER"
_ROUNDS = 3


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(data: Path) -> None:
    golds = Corpora(data, every=15).gold("ner-en")
    documents = [Document(gold.document.id, gold.document.text or "", "en") for gold in golds]
    sentences = [
        s.text for document in documents for s in split_sentences(document.text, Language.EN)
    ]
    characters = sum(len(document.text) for document in documents)

    torch.set_num_threads(Settings().workers)
    peer = pipeline("token-classification", _PEER, aggregation_strategy="first", device="cpu")
    with server() as address, Client(address) as client:
        systems: dict[str, Callable[[], object]] = {
            "Enlaza, Recognize over gRPC": lambda: list(client.recognize(documents)),
            f"{_PEER}, batches of 16": lambda: peer(sentences, batch_size=16),
        }
        rounds = [[seconds(work) for work in systems.values()] for _ in range(_ROUNDS)]
    ours, theirs = (median(times) for times in zip(*rounds, strict=True))
    for name, taken in zip(systems, (ours, theirs), strict=True):
        print(f"{name}: {characters / taken:,.0f} characters a second")
    print(f"Ratio: {theirs / ours:.1f}")


if __name__ == "__main__":
    typer.run(main)
