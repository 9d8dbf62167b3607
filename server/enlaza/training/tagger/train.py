"""Fine-tuning the base encoder into the joint tagger."""

import logging
import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import regex
import torch
from numpy.typing import NDArray
from transformers import AutoModelForTokenClassification, PreTrainedModel

from enlaza.inference.batches import by_token_budget
from enlaza.inference.hub import BaseModel, fetch
from enlaza.inference.int8 import silence_transformers
from enlaza.inference.narrowing import KEPT_NEURONS, narrow
from enlaza.inference.weights import WEIGHTS, Tensors, save_weights
from enlaza.kb.sources.files import read_entities
from enlaza.recognize.tags import TAG_COUNT
from enlaza.recognize.words import WordSplitter
from enlaza.training.loop import fit
from enlaza.training.recipes import read_recipe
from enlaza.training.tagger.augmentation import (
    as_headline,
    roughen,
    swap_names,
    with_dateline,
    with_list,
)
from enlaza.training.tagger.corpora import Corpus, LabelledSentence, read_corpus
from enlaza.training.tagger.gazetteer import Gazetteer
from enlaza.training.tagger.pruning import most_useful_neurons
from enlaza.training.tagger.targets import Example, encode

log = logging.getLogger(__name__)

_HEAD_SPEEDUP = 10
_MAX_PIECES = 512
_BATCHES_TO_PRUNE_BY = 60
_HEADLINE_OVER_DATELINE = 0.4


class Stage(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    tokens: int
    batch_tokens: int
    learning_rate: float
    keep_unlabelled: float
    """The share of sentences with no mention that are trained on."""
    noise: dict[str, float]
    corpora: list[Corpus]
    neurons: int | None = None
    """How many of each layer's feed-forward neurons to keep."""


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: str
    seed: int
    kb: str
    rounding_step: float
    base: BaseModel
    stages: list[Stage]
    frozen_layers: int = 0


def train_tagger(recipe_file: Path, data: Path, out: Path, base_model: Path | None = None) -> None:
    """Write to `out` the recipe, and the weights as their difference from the base's."""
    written, recipe = recipe_file.read_bytes(), read_recipe(recipe_file, Recipe)
    base = fetch(recipe.base, base_model)
    model = _trainable(recipe, base)
    splitter = WordSplitter(base / "tokenizer.json")
    gazetteer = Gazetteer(read_entities(data / recipe.kb))
    out.mkdir(parents=True, exist_ok=True)

    kept = None
    for stage in recipe.stages:
        rng = random.Random(f"{recipe.seed} {stage.name}")
        examples = list(_examples(stage, data, gazetteer, splitter, rng))
        batches = by_token_budget(examples, lambda e: len(e.words.pieces), stage.batch_tokens)
        rng.shuffle(batches)
        log.info("stage %r: %d sentences", stage.name, len(examples))
        if stage.neurons:
            of_the_rest = _narrowed(
                model, batches, stage.neurons, out / f"{stage.name}.neurons.npy"
            )
            kept = np.ones_like(of_the_rest) if kept is None else kept
            kept[kept > 0] = of_the_rest
        groups = [
            {"params": [p for p in model.base_model.parameters() if p.requires_grad]},
            {"params": model.classifier.parameters(), "lr": _HEAD_SPEEDUP * stage.learning_rate},
        ]
        optimizer = torch.optim.AdamW(groups, stage.learning_rate, weight_decay=0, fused=True)
        fit(model, optimizer, batches, partial(_loss, model), out / f"{stage.name}.checkpoint")

    tensors = _differences(model, _trainable(recipe, base), kept)
    save_weights(out / WEIGHTS, tensors, recipe.rounding_step)
    (out / "recipe.toml").write_bytes(written)


def _trainable(recipe: Recipe, base: Path) -> Any:
    silence_transformers()
    torch.manual_seed(recipe.seed)
    model = AutoModelForTokenClassification.from_pretrained(
        base,
        num_labels=TAG_COUNT,
        num_hidden_layers=recipe.base.layers,
        attn_implementation="eager",
    )
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0  # Few sentences are seen twice, and dropout is slow on a CPU.
    for name, value in model.named_parameters():
        if (layer := regex.search(r"layer\.(\d+)", name)) and int(layer[1]) < recipe.frozen_layers:
            value.requires_grad_(False)
    # Frozen embeddings keep the languages aligned, and keep 92M weights out of the repository.
    model.base_model.embeddings.requires_grad_(False)
    return model


def _narrowed(
    model: Any, batches: Sequence[Sequence[Example]], width: int, record: Path
) -> NDArray[np.float32]:
    """Narrow the model. The choice is recorded, so that a later run fits the checkpoint."""
    if not record.exists():
        losses = (_loss(model, batch) for batch in batches[:_BATCHES_TO_PRUNE_BY])
        np.save(record, most_useful_neurons(model.base_model, losses, width))
    kept: NDArray[np.float32] = np.load(record)
    narrow(model.base_model, kept)
    return kept


def _differences(model: Any, untrained: Any, kept: NDArray[np.float32] | None) -> Tensors:
    # Flat, so that the head is stored unrounded.
    tensors = {
        f"head.{n}": v.detach().numpy().ravel() for n, v in model.classifier.named_parameters()
    }
    if kept is not None:
        narrow(untrained.base_model, kept)
        tensors[KEPT_NEURONS] = kept
    return tensors | {
        name: (value - untrained.base_model.get_parameter(name)).detach().numpy()
        for name, value in model.base_model.named_parameters()
        if value.requires_grad
    }


def _examples(
    stage: Stage,
    data: Path,
    gazetteer: Gazetteer,
    splitter: WordSplitter,
    rng: random.Random,
) -> Iterator[Example]:
    total_weight = sum(corpus.weight for corpus in stage.corpora)
    for corpus in stage.corpora:
        paths = [Path(file.format(data=data)) for file in corpus.files]
        stream = _endless(list(read_corpus(corpus, paths, gazetteer)), stage.keep_unlabelled, rng)
        tokens = stage.tokens * corpus.weight / total_weight
        noise = stage.noise | corpus.noise
        while tokens > 0:
            sentence = next(stream)
            sentence = swap_names(sentence, corpus.swap, gazetteer, rng)
            opened = rng.random() < noise.get("dateline", 0)
            if opened:
                sentence = with_dateline(sentence, gazetteer, rng)
            elif rng.random() < noise.get("list", 0):
                sentence = with_list(sentence, gazetteer, rng)
            if rng.random() < (_HEADLINE_OVER_DATELINE if opened else noise["headline"]):
                sentence = as_headline(next(stream), sentence, rng)
            example = encode(roughen(sentence, noise, rng), splitter)
            if example.words.spans and len(example.words.pieces) <= _MAX_PIECES:
                tokens -= len(example.words.pieces)
                yield example


def _endless(
    sentences: list[LabelledSentence], keep_unlabelled: float, rng: random.Random
) -> Iterator[LabelledSentence]:
    while True:
        rng.shuffle(sentences)
        for sentence in sentences:
            if (
                any(opinion.labels for opinion in sentence.opinions)
                or rng.random() < keep_unlabelled
            ):
                yield sentence


def _loss(model: PreTrainedModel, batch: Sequence[Example]) -> torch.Tensor:
    """The mean negative log of the probability that a word's allowed tags have together."""
    pieces = torch.nn.utils.rnn.pad_sequence(
        [torch.tensor(example.words.pieces) for example in batch], batch_first=True
    )
    logits = model(input_ids=pieces, attention_mask=pieces != 0).logits
    words = torch.cat([row[e.words.first_pieces] for row, e in zip(logits, batch, strict=True)])
    allowed = torch.from_numpy(np.concatenate([example.allowed for example in batch]))
    return (words.logsumexp(-1) - words.masked_fill(~allowed, -torch.inf).logsumexp(-1)).mean()
