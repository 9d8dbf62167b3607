import json

import numpy as np
import pytest
from msgspec.structs import replace

from enlaza.errors import ModelError
from enlaza.inference.shipped import shipped
from enlaza.link.features.featurizer import FeatureRows
from enlaza.link.model import read_model
from enlaza.link.ranking.trees import DEPTH, Trees
from enlaza.loading import load_pipeline
from enlaza.settings import Settings
from enlaza.training.linker import everyday, own_lists
from enlaza.training.linker.rankers import _complete
from enlaza.training.linker.train import train_linker
from support import ENTITIES, compiled, enlaza, linked_id

TEXT = "They flew from Lima to Jordan."


def gold(tmp_path, lima="Q2868", count=40):
    """In this user's texts, Jordan is always the athlete."""
    mentions = [
        {"start": 15, "end": 19, "kb_id": lima},
        {"start": 23, "end": 29, "kb_id": "Q41421"},
    ]
    lines = ({"id": n, "lang": "en", "text": TEXT, "mentions": mentions} for n in range(count))
    (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return tmp_path / "gold.jsonl"


@pytest.fixture
def little_written_data(tmp_path, monkeypatch):
    """Fitting from scratch reads the shipped texts. A few lines of each kind stand in for them."""
    for module, folder, name, files in (
        (everyday, "text", "tagger", ["en-private.txt", "en-tables.txt"]),
        (own_lists, "own-lists", "linker", ["food.csv", "food.txt"]),
    ):
        (tmp_path / folder).mkdir()
        for file in files:
            lines = (shipped(name) / folder / file).read_text("utf-8").splitlines(keepends=True)
            (tmp_path / folder / file).write_text("".join(lines[:12]), "utf-8")
        monkeypatch.setattr(
            module, "shipped", lambda n, own=name: tmp_path if n == own else shipped(n)
        )


@pytest.mark.usefixtures("little_written_data")
@pytest.mark.parametrize("from_scratch", [False, True])
@pytest.mark.parametrize("ranker", ["features", "neural"])
def test_a_users_gold_data_refits_the_linker(tmp_path, kb_folder, pipeline, ranker, from_scratch):
    assert linked_id(pipeline, TEXT, "Jordan") != "Q41421"
    settings = Settings(kb=kb_folder, ranker=ranker)
    train_linker([gold(tmp_path)], tmp_path, settings, from_scratch)
    refitted = load_pipeline(Settings(kb=kb_folder, ranker=ranker, linker=tmp_path))
    assert linked_id(refitted, TEXT, "Jordan") == "Q41421"
    if not from_scratch:
        assert linked_id(refitted, "他住在北京。", "北京", "zh") == "Q956"


def test_the_command_writes_what_annotate_reads(tmp_path, kb_folder):
    out = tmp_path / "linker"
    options = "--kb", kb_folder, "--without", "coherence"
    run = enlaza("train", "linker", gold(tmp_path), "--out", out, *options)
    assert "before fitting: 50.0%" in run.stderr
    assert "cross-validated: 100.0%" in run.stderr
    assert read_model(out / "features.json").without == ["coherence"]
    run = enlaza("annotate", gold(tmp_path, count=1), "--kb", kb_folder, "--linker", out)
    assert json.loads(run.stdout)["mentions"][1]["kb_id"] == "Q41421"


def test_weights_that_are_no_better_are_called_so(tmp_path, kb_folder, caplog):
    mentions = [{"start": 15, "end": 19, "kb_id": "Q2868"}]
    lines = ({"id": n, "lang": "en", "text": TEXT, "mentions": mentions} for n in range(12))
    (tmp_path / "easy.jsonl").write_text("\n".join(map(json.dumps, lines)))
    train_linker([tmp_path / "easy.jsonl"], tmp_path, Settings(kb=kb_folder), False)
    assert "it is no better" in caplog.text


def test_a_gold_id_that_the_kb_has_in_same_as_is_a_link(tmp_path, caplog):
    caplog.set_level("INFO")
    kb = tmp_path / "kb"
    compiled(kb, [replace(e, same_as=["old:lima"]) if e.id == "Q2868" else e for e in ENTITIES])
    train_linker([gold(tmp_path, "old:lima", 6)], tmp_path, Settings(kb=kb), False)
    assert "count as NIL" not in caplog.text
    assert "before fitting: 50.0%" in caplog.text


def test_gold_data_for_another_kb_is_refused(tmp_path, kb_folder):
    with pytest.raises(ModelError, match="has 4 links into this KB"):
        train_linker([gold(tmp_path, "other", 4)], tmp_path, Settings(kb=kb_folder), False)


def test_weights_for_other_features_are_refused(tmp_path):
    (tmp_path / "features.json").write_text('{"format": 1, "features": ["prior"]}')
    with pytest.raises(ModelError, match=r"another version.*refit it with `enlaza train linker"):
        read_model(tmp_path / "features.json")


def test_trees_score_as_lightgbm_does():
    import lightgbm

    rows = np.random.default_rng(0).normal(size=(300, 5))
    data = lightgbm.Dataset(rows, rows[:, 0] * rows[:, 1])
    booster = lightgbm.train({"max_depth": DEPTH, "num_threads": 1, "verbose": -1}, data, 20)
    parts = [_complete(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    ours = Trees(*map(list, zip(*parts, strict=True))).score([FeatureRows(None, (), rows)])
    assert ours == pytest.approx(booster.predict(rows), abs=2e-3)
