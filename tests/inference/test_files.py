import hashlib

import numpy as np
import pytest

from enlaza.errors import ModelError
from enlaza.inference.cache import built_once
from enlaza.inference.hub import BaseModel, fetch
from enlaza.inference.weights import load_weights, save_weights
from support import ROOT


def test_weights_come_back_within_half_a_step_in_a_few_bits(tmp_path):
    matrix = np.random.default_rng(0).normal(size=(256, 512)).astype(np.float32)
    save_weights(tmp_path / "w", {"matrix": matrix, "bias": matrix[0], "zero": 0 * matrix}, 0.5)
    loaded = load_weights(tmp_path / "w")
    assert np.abs(loaded["matrix"] - matrix).max() < 0.3
    assert np.array_equal(loaded["bias"], matrix[0])
    assert not loaded["zero"].any()
    assert (tmp_path / "w").stat().st_size * 8 < 4 * matrix.size


def test_shipped_models_stay_under_30_mb():
    assert sum(path.stat().st_size for path in (ROOT / "models").rglob("*")) < 30_000_000


def test_a_failed_build_leaves_nothing_for_the_next(tmp_path):
    def fail(out):
        (out / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        built_once(tmp_path / "model", fail)
    folder = built_once(tmp_path / "model", lambda out: (out / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]
    assert built_once(tmp_path / "model", fail) == folder


def test_a_base_model_must_match_its_checksum(tmp_path):
    base = BaseModel("some/encoder", 4, {"config.json": hashlib.sha256(b"{}").hexdigest()})
    with pytest.raises(ModelError, match="is missing"):
        fetch(base, tmp_path)
    (tmp_path / "config.json").write_text("{ }")
    with pytest.raises(ModelError, match="SHA-256"):
        fetch(base, tmp_path)
    (tmp_path / "config.json").write_text("{}")
    assert fetch(base, tmp_path) == tmp_path
