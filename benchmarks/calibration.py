"""Whether a link's confidence is the probability that it is right."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from enlaza_client import Result
from enlaza_client.evaluation.run import Evaluation

Bins = NDArray[np.float64]
"""For each tenth of confidence that has any links: their number, mean confidence and accuracy."""


def binned(run: Evaluation, results: Sequence[Result]) -> Bins:
    confidences = {
        (number, (m.start, m.end)): m.confidence or 0
        for number, r in enumerate(results)
        for m in r.mentions
    }
    return bins_of(
        (confidences[pair.document, pair.span], pair.gold.kb_id == pair.predicted.kb_id)
        for pair in run.pairs
        if pair.gold and pair.predicted and pair.predicted.kb_id
    )


def bins_of(links: Iterable[tuple[float, bool]]) -> Bins:
    """From each link's confidence, and whether it is right."""
    confidence, right = np.array([*links], dtype=np.float64).T
    _, tenths, counts = np.unique(np.minimum(confidence * 10, 9).astype(int), False, True, True)
    return np.array(
        [counts, *(np.bincount(tenths, values) / counts for values in (confidence, right))]
    )


def expected_error(bins: Bins) -> str:
    counts, confidence, accuracy = bins
    return f"{np.average(abs(confidence - accuracy), weights=counts):.3f}"


def plot(curves: Mapping[str, Bins], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure((4.6, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
    for name, (counts, confidence, accuracy) in curves.items():
        axes.scatter(confidence, accuracy, 12 * np.sqrt(counts), label=name, alpha=0.65)
    axes.set(
        xlabel="Confidence",
        ylabel="Share of links that are right",
        xlim=(0.2, 1.03),
        ylim=(-0.03, 1.05),
    )
    axes.legend(loc="lower right", markerscale=0.5, title="Larger: more links")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "fixed"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
