"""Drawing labelled examples from the recipe's corpora."""

import random
from collections.abc import Iterator, Sequence

from enlaza.recognize.words import WordSplitter
from enlaza.training.tagger.augmentation import Noise, augmented
from enlaza.training.tagger.corpora import Corpus
from enlaza.training.tagger.gazetteer import Gazetteer
from enlaza.training.tagger.sentences import LabelledSentence
from enlaza.training.tagger.targets import Example, encode
from enlaza.training.tagger.texts import LONGEST


def draw_examples(
    corpora: Sequence[tuple[Corpus, list[LabelledSentence]]],
    pieces: int,
    noise: Noise,
    gazetteer: Gazetteer,
    splitter: WordSplitter,
    rng: random.Random,
) -> Iterator[Example]:
    """So many word pieces in all, shared among the corpora by their weights."""
    total_weight = sum(corpus.weight for corpus, _ in corpora)
    for corpus, sentences in corpora:
        stream = _endless(sentences, corpus.keep_unlabelled, rng)
        room = pieces * corpus.weight / total_weight
        its_noise = noise.with_rates(corpus.noise)
        while room > 0:
            example = encode(augmented(stream, its_noise, gazetteer, rng), splitter)
            room -= len(example.words.pieces)
            if example.words.spans and len(example.words.pieces) <= LONGEST:
                yield example


def _endless(
    sentences: list[LabelledSentence], keep_unlabelled: float, rng: random.Random
) -> Iterator[LabelledSentence]:
    while True:
        for sentence in rng.sample(sentences, len(sentences)):
            if sentence.labels or rng.random() < keep_unlabelled:
                yield sentence
