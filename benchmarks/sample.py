"""Score a sample of the development sets, and fail if a score has dropped since it was recorded."""

import json
from pathlib import Path

import typer

from benchmarks.bench import Bench
from benchmarks.cases import case_scores
from benchmarks.corpora import EVENT_SETS, Corpora
from benchmarks.first_run import first_run
from enlaza_client.evaluation.scores import NAMES

_RECORD = Path(__file__).with_name("sample.json")
_EVERY = 3
# Processors round int8 products differently, which moves a few mentions.
_TOLERANCE = 0.7
_ONE_CASE = 1.4
"""The own list has so few texts that one of them is worth up to this."""
_CHECKS = [
    ("ner-en", NAMES, "NERC"),
    ("ner-es", NAMES, "NERC"),
    ("ner-zh", NAMES, "NERC"),
    ("WikiEvents", "nominals", "NERC"),
    ("link-en", NAMES, "Linked"),
    ("link-en", NAMES, "Accuracy"),
    ("link-es", NAMES, "Accuracy"),
    ("link-zh", NAMES, "Accuracy"),
    ("link-zh", NAMES, "B-Cubed+"),
    *((name, NAMES, m) for name in EVENT_SETS for m in ("NERC", "Linked", "Accuracy")),
]


def drops(recorded: dict[str, float], found: dict[str, float]) -> list[str]:
    return [
        f"{name} fell from {score} to {found[name]}"
        for name, score in recorded.items()
        if found[name] < score - (_ONE_CASE if "own list" in name else _TOLERANCE)
    ]


def main(data: Path, record: bool = False) -> None:
    bench = Bench(Corpora(data, _EVERY))
    found = {}
    for name, part, measure in _CHECKS:
        given = measure in ("Accuracy", "B-Cubed+")
        score = bench.run(bench.corpora.gold(name, given), given).slices[part].scores[measure]
        found[f"{name}, {part}, {measure}"] = round(100 * score.f1, 1)
    for title, scores in (("first run", first_run(bench)), ("cases", case_scores(bench))):
        found |= {f"{title}, {name}": round(value, 1) for name, value in scores.items()}
    print(written := json.dumps(found, indent=2))
    if record:
        _RECORD.write_text(written + "\n")
    elif fallen := drops(json.loads(_RECORD.read_text()), found):
        raise SystemExit("\n".join(fallen))


if __name__ == "__main__":
    typer.run(main)
