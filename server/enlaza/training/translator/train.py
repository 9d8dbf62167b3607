"""Training the name translator, from scratch or from earlier weights."""

import io
import logging
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import sentencepiece
import torch
from transformers import MarianMTModel

from enlaza.inference.batches import by_token_budget
from enlaza.inference.marian import new_marian, set_weights
from enlaza.inference.shipped import shipped
from enlaza.inference.weights import WEIGHTS, save_weights
from enlaza.kb.sources.files import read_entities
from enlaza.kb.sources.starter.well_known import read_well_known
from enlaza.names.script import HAN
from enlaza.training.loop import fit
from enlaza.training.recipes import read_recipe
from enlaza.training.translator.name_pairs import Pair, weighted_pairs
from enlaza.translate.names import PIECES

log = logging.getLogger(__name__)

Encoded = tuple[list[int], list[int]]

_NEVER = -1e4


class Stage(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    pairs: int
    learning_rate: float
    weights: dict[str, float]
    bfloat16: bool = False
    """Three times as fast on a CPU that has it, and far slower on one that has not."""


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: str
    seed: int
    kb: str
    pair_files: list[str]
    vocabulary: int
    batch_tokens: int
    rounding_step: float
    stages: list[Stage]
    shape: dict[str, Any]
    written_files: list[str] = []
    """Pair files that lie beside the recipe."""
    gold_files: list[str] = []


def train_translator(recipe_file: Path, data: Path, out: Path, start: Path | None = None) -> None:
    """Write to `out` the recipe, the sentencepiece model and the trained weights.

    The model in `start` has been through the stages before the last, so only that one is run.
    """
    written, recipe = recipe_file.read_bytes(), read_recipe(recipe_file, Recipe)
    rng = random.Random(recipe.seed)
    torch.manual_seed(recipe.seed)
    stages = recipe.stages[-1:] if start else recipe.stages
    entities = list(read_entities(data / recipe.kb))
    listed = list(read_well_known(shipped("well-known")))
    files = [data / name for name in recipe.pair_files]
    files += [recipe_file.parent / name for name in recipe.written_files]
    gold = [data / name for name in recipe.gold_files]
    staged = [weighted_pairs(entities, files, stage.weights, listed, gold) for stage in stages]
    log.info("%d distinct pairs", len(staged[-1]))

    out.mkdir(parents=True, exist_ok=True)
    (out / PIECES).write_bytes(
        (start / PIECES).read_bytes() if start else _train_pieces(staged[0], recipe.vocabulary)
    )
    pieces = sentencepiece.SentencePieceProcessor(model_file=str(out / PIECES))
    targets = pieces.encode([pair.english for pairs in staged for pair in pairs], add_eos=True)
    english = torch.tensor(sorted({piece for target in targets for piece in target}))

    model = new_marian(recipe.shape, len(pieces))
    if start:
        set_weights(model, start / WEIGHTS)
    trained = [value for value in model.parameters() if value.requires_grad]
    for stage, pairs in zip(stages, staged, strict=True):
        drawn = _drawn(pairs, stage.pairs, pieces, rng)
        batches = by_token_budget(drawn, lambda pair: max(map(len, pair)), recipe.batch_tokens)
        rng.shuffle(batches)
        optimizer = torch.optim.AdamW(trained, stage.learning_rate, (0.9, 0.98), fused=True)
        loss = torch.autocast("cpu", torch.bfloat16, stage.bfloat16)(_loss)
        checkpoint = out / f"{stage.name}.checkpoint"
        fit(model, optimizer, batches, partial(loss, model, english), checkpoint)

    tensors = {n: v.detach().numpy() for n, v in model.named_parameters() if v.requires_grad}
    bias = torch.full((len(pieces) + 1,), _NEVER).index_fill(0, english, 0)
    save_weights(out / WEIGHTS, {**tensors, "output_bias": bias.numpy()}, recipe.rounding_step)
    (out / "recipe.toml").write_bytes(written)


def _drawn(
    pairs: Mapping[Pair, float], count: int, pieces: Any, rng: random.Random
) -> list[Encoded]:
    """Each pair as often as its weight says, give or take one."""
    scale = count / sum(pairs.values())
    drawn: list[Encoded] = []
    for pair, weight in pairs.items():
        source, english = pieces.encode([pair.source, pair.english], add_eos=True, num_threads=1)
        drawn += [(source, english)] * int(weight * scale + rng.random())
    rng.shuffle(drawn)
    return drawn


def _train_pieces(pairs: Iterable[Pair], size: int) -> bytes:
    """One piece for each Han character, and byte-pair pieces for Latin words."""
    model = io.BytesIO()
    texts = [text for pair in pairs for text in (pair.source, pair.english)]
    counts = Counter(character for text in texts for character in HAN.findall(text))
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(HAN.sub(" ", text) for text in texts),
        user_defined_symbols=sorted(han for han, count in counts.items() if count > 2),
        model_writer=model,
        model_type="bpe",
        vocab_size=size,
        hard_vocab_limit=False,
        character_coverage=0.9999,
        normalization_rule_name="identity",
        eos_id=0,
        unk_id=1,
        bos_id=-1,
        minloglevel=2,
    )
    return model.getvalue()


def _loss(model: MarianMTModel, english: torch.Tensor, batch: Sequence[Encoded]) -> torch.Tensor:
    """Cross entropy over the English pieces alone, which are a third of the vocabulary.

    That also keeps <pad>'s embedding at zero, as the conversion to CTranslate2 assumes.
    """
    pad = model.config.pad_token_id
    assert pad is not None
    source, target = (
        torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids in side], True, pad)
        for side in zip(*batch, strict=True)
    )
    states = model.model(
        input_ids=source,
        attention_mask=source != pad,
        decoder_input_ids=model.prepare_decoder_input_ids_from_labels(target),
        use_cache=False,
    ).last_hidden_state
    logits = states[target != pad] @ model.lm_head.weight[english].T
    wanted = torch.searchsorted(english, target[target != pad])
    return torch.nn.functional.cross_entropy(logits, wanted, label_smoothing=0.05)
