"""The whole recipe at a toy size."""

import json
import shutil
import string

import numpy as np
import pytest
import torch
from transformers import BertTokenizer, DistilBertConfig, DistilBertForMaskedLM

from enlaza.categories import CATEGORIES
from enlaza.document import Document, Kind, Language
from enlaza.errors import ModelError
from enlaza.inference.hub import file_sha256
from enlaza.inference.weights import WEIGHTS, save_weights
from enlaza.recognize.mentions import find_mentions
from enlaza.recognize.tagger import Tagger
from enlaza.recognize.tags import TAG_COUNT
from enlaza.settings import Settings
from enlaza.steps import finish
from enlaza.training.tagger.network import Batch, Network, load_teacher
from enlaza.training.tagger.slicing import slice_into
from enlaza.training.tagger.train import train_tagger

TEXT = "Ann Lee left Lima today."
WIDTH, NEURONS = 128, 64
RECIPE = """
version = "test"
seed = 1
base = {{ name = "tiny", layers = 1, sha256 = {{ "model.safetensors" = "{sha256}" }} }}
teacher = "teacher.xz"
width = 64
neurons = 32
rounding_step = 0.1
kb = "{{data}}/kb.jsonl"
corpora = [{{ files = "en-*.txt", weight = 1 }}]
noise = {{ headline = 0.1 }}
imitation = {{ learning_rate = 1e-3, batch_pieces = 40, texts = {{ "{{data}}/raw.jsonl" = 300 }} }}
teaching = {{ learning_rate = 3e-3, batch_pieces = 40, labelled_pieces = 1500 }}

[tuning]
learning_rate = 3e-3
batch_pieces = 40
labelled_pieces = 3000
texts = {{ "{{data}}/raw.jsonl" = 80 }}
"""


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """A base model, with a teacher that differs from it only by a head."""
    folder = tmp_path_factory.mktemp("base")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *TEXT[:-1].split(), *string.punctuation]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    config = DistilBertConfig(
        vocab_size=len(pieces), dim=WIDTH, hidden_dim=NEURONS, n_heads=2, n_layers=1
    )
    DistilBertForMaskedLM(config).save_pretrained(folder)
    tensors = {
        "kept_neurons": np.ones(NEURONS),
        "head.weight": np.random.default_rng(0).normal(0, 0.1, TAG_COUNT * WIDTH),
        "head.bias": np.zeros(TAG_COUNT),
    }
    save_weights(folder / "teacher.xz", tensors, 0.1)
    return folder


@pytest.fixture
def recipe(tmp_path, base):
    shutil.copy(base / "teacher.xz", tmp_path)
    raw = (json.dumps({"id": str(number), "lang": "en", "text": TEXT}) for number in range(40))
    (tmp_path / "raw.jsonl").write_text("\n".join(raw))
    (tmp_path / "kb.jsonl").write_text('{"id": "1", "type": "GPE", "labels": {"en": "Lima"}}')
    (tmp_path / "en-toy.txt").write_text("[Ann Lee|athlete] left [Lima|city] today.")
    (tmp_path / "r.toml").write_text(RECIPE.format(sha256=file_sha256(base / "model.safetensors")))
    return tmp_path / "r.toml"


def names(folder, base):
    tagger = Tagger(folder, Settings(base_model=base, cache=folder / "cache"))
    found = finish(find_mentions(tagger, Document("", TEXT, Language.EN))).mentions
    return [
        (m.text, m.type, CATEGORIES[np.argmax(m.reading.categories)])
        for m in found
        if m.kind is Kind.NAM
    ]


def test_a_tiny_tagger_is_trained_served_in_int8_and_trained_on(tmp_path, recipe, base):
    train_tagger(recipe, tmp_path, tmp_path / "first", base)
    assert names(tmp_path / "first", base) == [
        ("Ann Lee", "PER", "athlete"),
        ("Lima", "GPE", "city"),
    ]

    (tmp_path / "teacher.xz").unlink()
    (tmp_path / "en-toy.txt").write_text("[Ann Lee|writer] left [Lima|team] today.")
    train_tagger(recipe, tmp_path, tmp_path / "next", base, start=tmp_path / "first" / WEIGHTS)
    assert names(tmp_path / "next", base) == [("Ann Lee", "PER", "writer"), ("Lima", "ORG", "team")]


def test_a_missing_corpus_is_named_before_any_training(tmp_path, recipe, base):
    (tmp_path / "en-toy.txt").unlink()
    with pytest.raises(ModelError, match=r"en-\*\.txt"):
        train_tagger(recipe, tmp_path, tmp_path / "out", base)
    assert not (tmp_path / "out").exists()


@torch.no_grad()
def test_our_network_computes_what_the_base_model_does(base):
    pieces = [[2, 4, 5, 6, 3], [2, 7, 3]]
    *_, ours = load_teacher(base, base / "teacher.xz", 1).states(Batch(pieces))
    theirs = DistilBertForMaskedLM.from_pretrained(base).distilbert
    for first, sequence in zip((0, 5), pieces, strict=True):
        (expected,) = theirs(torch.tensor([sequence])).last_hidden_state
        assert torch.allclose(ours[first : first + len(sequence)], expected, atol=1e-4)


@torch.no_grad()
def test_a_slice_scores_like_its_teacher_before_any_training(base):
    torch.manual_seed(0)
    teacher = load_teacher(base, base / "teacher.xz", 1)
    student = Network(teacher.table, 1, WIDTH // 2, NEURONS // 2)
    unseen, *batches = (Batch(torch.randint(1, 40, (8, 8)).tolist()) for _ in range(20))
    slice_into(student, teacher, batches)
    ours, theirs = (one.head([*one.states(unseen)][-1]) for one in (student, teacher))
    assert (ours - theirs).square().mean() < 0.05 * theirs.square().mean()
