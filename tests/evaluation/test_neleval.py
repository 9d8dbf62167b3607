"""Our measures against those of neleval, the official TAC scorer."""

import json
import random
import subprocess
import sys

import pytest

from enlaza_client.evaluation.run import evaluate, read_gold, read_predictions

NAMES = {
    "NER": "strong_mention_match",
    "NERC": "strong_typed_mention_match",
    "NERLC": "strong_typed_all_match",
    "Linked": "strong_link_match",
    "KBIDs": "entity_match",
    "CEAFm": "mention_ceaf",
    "CEAFmC": "typed_mention_ceaf",
    "B-Cubed": "b_cubed",
    "B-Cubed+": "b_cubed_plus",
}
# neleval predates the removal of these two names.
ORACLE = """
import collections, collections.abc, numpy
collections.Sequence, numpy.int = collections.abc.Sequence, int
from neleval.__main__ import main
main()
"""


def our_scores(gold, system):
    golds = read_gold([gold])
    return evaluate(golds, read_predictions([system], golds)).slices["names"].scores


def assert_agree(ours, theirs):
    compared = [name for name in ours if NAMES[name] in theirs]
    assert len(compared) >= 4
    for name in compared:
        expected = [theirs[NAMES[name]][key] for key in ("precision", "recall", "fscore")]
        score = ours[name]
        assert [score.precision, score.recall, score.f1] == pytest.approx(expected, abs=5e-5), name


def neleval(gold, system):
    measures = [argument for name in NAMES.values() for argument in ("-m", name)]
    arguments = ["evaluate", *measures, "-f", "json", "-g", gold, system]
    return json.loads(subprocess.check_output([sys.executable, "-c", ORACLE, *arguments]))


@pytest.mark.parametrize("seed", range(6))
def test_random_outputs_score_the_same(tmp_path, seed):
    rng = random.Random(seed)
    entities = [f"{prefix}{n}" for prefix in ("E", "NIL") for n in range(3 + 8 * seed)]
    types = ["PER", "ORG", "GPE", "LOC", "FAC"]
    gold, system = [], []
    for document in range(12):
        for start in range(0, 200, 10):
            row = [f"d{document}", start, start + 3, rng.choice(entities), 1.0, rng.choice(types)]
            if rng.random() < 0.9:
                gold.append(list(row))
            for column, choices in ((2, [start + 4]), (3, entities), (5, types)):
                row[column] = rng.choice(choices) if rng.random() < 0.2 else row[column]
            if rng.random() < 0.9:
                system.append(row)
    files = tmp_path / "gold.tsv", tmp_path / "system.tsv"
    for file, rows in zip(files, (gold, system), strict=True):
        file.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    ours = our_scores(*files)
    assert ours.keys() == NAMES.keys()
    assert_agree(ours, neleval(*files))


@pytest.mark.parametrize("suffix", [".tab", ".combined.tsv"])
def test_its_tac_sample_scores_the_same(data, suffix):
    folder = data / "formats/neleval"
    ours = our_scores(folder / f"tac_gold{suffix}", folder / f"tac_system{suffix}")
    assert_agree(
        ours, neleval(folder / "tac_gold.combined.tsv", folder / "tac_system.combined.tsv")
    )


@pytest.mark.parametrize("suffix", [".txt", ".unstitched.tsv"])
@pytest.mark.parametrize("sample", ["conll", "conll_multi"])
def test_its_conll_samples_score_as_it_expects(data, sample, suffix):
    folder = data / "formats/neleval"
    expected = json.loads((folder / "expected_scores.json").read_text())
    ours = our_scores(folder / f"{sample}_gold{suffix}", folder / f"{sample}_sysa{suffix}")
    assert_agree(ours, expected[f"EXPECTED_{sample.upper()}_SYSA"])
