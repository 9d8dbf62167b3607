"""Training the tagger: a narrow encoder that learns from a wide one and from labelled corpora."""

import logging
import random
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import torch

from enlaza.errors import ModelError
from enlaza.inference.batches import by_token_budget
from enlaza.inference.hub import fetch
from enlaza.inference.weights import WEIGHTS, save_weights
from enlaza.kb.sources.files import read_entities
from enlaza.progress import track
from enlaza.recognize.words import Words, WordSplitter
from enlaza.training.loop import fit
from enlaza.training.recipes import read_recipe
from enlaza.training.tagger.corpora import Corpus, read_corpus
from enlaza.training.tagger.examples import draw_examples
from enlaza.training.tagger.gazetteer import Gazetteer, read_well_known
from enlaza.training.tagger.imitation import Lesson, imitation_loss, lesson_loss, lesson_of
from enlaza.training.tagger.network import (
    Batch,
    Network,
    base_embeddings,
    load_tagger,
    load_teacher,
)
from enlaza.training.tagger.recipe import Recipe, Stage, files_matching
from enlaza.training.tagger.sentences import LabelledSentence
from enlaza.training.tagger.slicing import slice_into
from enlaza.training.tagger.targets import Example, labelled_loss
from enlaza.training.tagger.texts import draw_texts

T = TypeVar("T")

log = logging.getLogger(__name__)

_BATCHES_TO_SLICE_BY = 30
_HEAD_SPEEDUP = 10


def train_tagger(
    recipe_file: Path,
    data: Path,
    out: Path,
    base_model: Path | None = None,
    start: Path | None = None,
) -> None:
    """Write the weights and the recipe to `out`. A second run goes on from its checkpoints.

    A tagger to `start` from is only tuned. It is its own teacher, so that it forgets little.
    """
    written, run = recipe_file.read_bytes(), _Run(recipe_file, data, out, base_model)
    recipe = run.recipe
    if start:
        student = teacher = load_tagger(run.base, start, recipe.base.layers)
    else:
        student = run.stage("imitation", run.new_student(), run.imitate)
        teacher = run.first_teacher()
        run.stage("teaching", teacher, partial(run.tune, recipe.teaching, teacher))
    run.stage("tuning", student, partial(run.tune, recipe.tuning, teacher))
    tensors = {name: value.numpy() for name, value in student.state_dict().items()}
    save_weights(out / WEIGHTS, tensors, recipe.rounding_step)
    (out / "recipe.toml").write_bytes(written)


class _Run:
    def __init__(self, recipe_file: Path, data: Path, out: Path, base_model: Path | None) -> None:
        self.recipe = read_recipe(recipe_file, Recipe)
        self._files = partial(files_matching, recipe_file=recipe_file, data=data)
        # A missing file is reported now, and not after an hour.
        self._corpus_files = [self._files(corpus.files) for corpus in self.recipe.corpora]
        self.base = fetch(self.recipe.base, base_model)
        self._splitter = WordSplitter(self.base / "tokenizer.json")
        self._rng = random.Random()
        self._out = out
        out.mkdir(parents=True, exist_ok=True)

    def stage(self, name: str, network: Network, train: Callable[[Network, Path], None]) -> Network:
        """Train a network, or give it the weights with which an earlier run ended this stage."""
        result, checkpoint = (self._out / f"{name}.{end}" for end in ("pt", "checkpoint"))
        if result.exists():
            network.load_state_dict(torch.load(result, weights_only=True))
            return network
        log.info("Stage: %s.", name)
        self._rng.seed(f"{self.recipe.seed} {name}")
        train(network, checkpoint)
        torch.save(network.state_dict(), checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(result)
        checkpoint.unlink(missing_ok=True)
        return network

    def first_teacher(self) -> Network:
        return load_teacher(self.base, self._files(self.recipe.teacher)[0], self.recipe.base.layers)

    def new_student(self) -> Network:
        recipe, table = self.recipe, base_embeddings(self.base)
        torch.manual_seed(recipe.seed)
        return Network(table, recipe.base.layers, recipe.width, recipe.neurons)

    def imitate(self, student: Network, checkpoint: Path) -> None:
        stage, teacher = self.recipe.imitation, self.first_teacher()
        texts = self._texts(stage)
        self._rng.shuffle(texts)
        batches = [Batch([words.pieces for words in batch]) for batch in texts]
        basis = slice_into(student, teacher, batches[:_BATCHES_TO_SLICE_BY])
        loss = partial(imitation_loss, student, teacher, basis)
        _fit(student, stage, batches * stage.passes, loss, checkpoint, head_speedup=1)

    def tune(self, stage: Stage, teacher: Network, student: Network, checkpoint: Path) -> None:
        """The texts are labelled first, so a network can be its own teacher."""
        texts = track(self._texts(stage), "Labelling text", "batches")
        lessons = [lesson_of(teacher, sentences) for sentences in texts]
        batches: list[Lesson | list[Example]] = [*lessons * stage.passes, *self._examples(stage)]
        self._rng.shuffle(batches)

        def loss(batch: Lesson | list[Example]) -> torch.Tensor:
            if isinstance(batch, Lesson):
                return lesson_loss(student, batch)
            return labelled_loss(student, batch)

        _fit(student, stage, batches, loss, checkpoint)

    def _texts(self, stage: Stage) -> list[list[Words]]:
        pieces = {path: room for name, room in stage.texts.items() for path in self._files(name)}
        texts = draw_texts(pieces, self._splitter, self._rng)
        return by_token_budget(texts, lambda words: len(words.pieces), stage.batch_pieces)

    def _examples(self, stage: Stage) -> list[list[Example]]:
        pieces, noise = stage.labelled_pieces, self.recipe.noise.with_rates(stage.noise)
        examples = list(
            draw_examples(self._corpora, pieces, noise, self._gazetteer, self._splitter, self._rng)
        )
        self._rng.shuffle(examples)  # So that a batch mixes the corpora.
        return by_token_budget(examples, lambda one: len(one.words.pieces), stage.batch_pieces)

    @cached_property
    def _gazetteer(self) -> Gazetteer:
        lists = self._files(self.recipe.well_known) if self.recipe.well_known else []
        return Gazetteer(read_entities(self._files(self.recipe.kb)[0]), read_well_known(lists))

    @cached_property
    def _corpora(self) -> list[tuple[Corpus, list[LabelledSentence]]]:
        read = []
        for corpus, paths in zip(self.recipe.corpora, self._corpus_files, strict=True):
            sentences = [
                one for path in paths for one in read_corpus(corpus, path, self._gazetteer)
            ]
            if not any(sentence.labels for sentence in sentences):
                raise ModelError(f"{corpus.files} has no labelled sentence to train on")
            read.append((corpus, sentences))
        return read


def _fit(
    network: Network,
    stage: Stage,
    batches: Sequence[T],
    loss: Callable[[T], torch.Tensor],
    checkpoint: Path,
    head_speedup: float = _HEAD_SPEEDUP,
) -> None:
    body = [value for name, value in network.named_parameters() if not name.startswith("head.")]
    head: dict[str, Any] = {
        "params": network.head.parameters(),
        "lr": head_speedup * stage.learning_rate,
    }
    optimizer = torch.optim.AdamW(
        [{"params": body}, head], stage.learning_rate, weight_decay=0, fused=True
    )
    fit(network, optimizer, batches, loss, checkpoint, stage.most_steps)
