import hashlib
import re
import tomllib

import numpy as np
import pytest

from enlaza.errors import ModelError
from enlaza.inference import int8, sentence_encoder
from enlaza.inference.cache import built_once
from enlaza.inference.hub import BaseModel, fetch
from enlaza.inference.weights import load_weights, save_weights
from enlaza.settings import Settings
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
    assert [path.name for path in folder.glob("[!.]*")] == ["whole"]
    assert built_once(tmp_path / "model", fail) == folder


@pytest.mark.parametrize("name", ["inner/weights", ".checksums.json"])
@pytest.mark.parametrize("content", [b"", b"\xff ruined"])
def test_a_damaged_folder_is_built_again(tmp_path, name, content):
    builds = []

    def build(out):
        builds.append(out)
        (out / "inner").mkdir()
        (out / "inner/weights").write_text("the right")

    (built_once(tmp_path / "model", build) / name).write_bytes(content)
    weights = built_once(tmp_path / "model", build) / "inner/weights"
    assert (weights.read_text(), len(builds)) == ("the right", 2)
    weights.unlink()
    assert (built_once(tmp_path / "model", build) / "inner/weights").exists()


def test_a_folder_that_its_user_filled_is_kept(tmp_path):
    (tmp_path / "resources.json").touch()
    assert built_once(tmp_path, pytest.fail) == tmp_path


def test_a_base_model_comes_from_its_pinned_commit_and_again_if_damaged(tmp_path, monkeypatch):
    def download(name, file, revision, force_download=False):
        (tmp_path / file).write_text(revision if force_download else "damaged")
        return tmp_path / file

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    sha256 = {"config.json": hashlib.sha256(b"0a1b").hexdigest()}
    assert fetch(BaseModel("some/encoder", 4, sha256, "0a1b")) == tmp_path


def test_the_shipped_base_models_are_pinned():
    tagger = tomllib.loads((ROOT / "models/tagger/recipe.toml").read_text("utf-8"))["base"]
    for revision in (tagger["revision"], sentence_encoder._BASE.revision):
        assert re.fullmatch("[0-9a-f]{40}", revision)


def test_a_gpu_without_cublas_names_the_package(monkeypatch):
    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(int8, "_CUBLAS", "libabsent.so.12")
    with pytest.raises(ModelError, match="pip install nvidia-cublas-cu12"):
        int8.runtime_options(Settings(device="cuda"))


def test_a_base_model_must_match_its_checksum(tmp_path):
    base = BaseModel("some/encoder", 4, {"config.json": hashlib.sha256(b"{}").hexdigest()})
    with pytest.raises(ModelError, match="is missing"):
        fetch(base, tmp_path)
    (tmp_path / "config.json").write_text("{ }")
    with pytest.raises(ModelError, match="SHA-256"):
        fetch(base, tmp_path)
    (tmp_path / "config.json").write_text("{}")
    assert fetch(base, tmp_path) == tmp_path
