"""`enlaza-evaluate`, and all of `enlaza evaluate` but the choice of a pipeline in process."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from enlaza_client.client import StubClient
from enlaza_client.commands import (
    Clustering,
    MinConfidence,
    Remote,
    Translation,
    log_failure,
    remote_options,
    run_command,
    taking,
)
from enlaza_client.labels import as_labelled
from enlaza_client.values import ClusterMode, Options, Result

GoldFiles = Annotated[
    list[Path],
    typer.Argument(
        metavar="GOLD...", exists=True, dir_okay=False, help="JSON Lines, TAC, NIF or CoNLL."
    ),
]
Predictions = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE...", exists=True, dir_okay=False, help="Score these instead."),
]
Sources = Annotated[
    Path | None,
    typer.Option(metavar="DIR", exists=True, file_okay=False, help="TAC source documents."),
]
GivenMentions = Annotated[
    bool, typer.Option("--given-mentions", help="Give the system the spans of the gold names.")
]
Format = Annotated[Literal["table", "json", "html"], typer.Option("--format")]


class EvaluateCommand(TyperCommand):
    """Lets --predictions take every file up to the next option, as a shell's glob gives them."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            if spread[-2:-1] == ["--predictions"] and not argument.startswith("-"):
                spread.append("--predictions")
            spread.append(argument)
        return super().parse_args(ctx, spread)


def evaluate_files(
    gold: Sequence[Path],
    predictions: Sequence[Path] | None,
    connect: Callable[[], AbstractContextManager[StubClient]],
    sources: Path | None,
    given: bool,
    options: Options,
    mode: ClusterMode,
    format_: Format,
) -> None:
    from enlaza_client.evaluation import report, run  # scipy is slow to import.

    golds = run.read_gold(gold, sources, given)
    failed: list[Result] = []
    if predictions:
        predicted = run.read_predictions(predictions, golds, gold, sources)
    else:
        with connect() as client:
            results = run.predict(client, golds, options, given, mode)
        predicted = [as_labelled(result) for result in results]
        failed = [result for result in results if result.error]
    evaluation = run.evaluate(golds, predicted, given)

    if format_ == "table":
        report.print_report(evaluation)
    elif format_ == "json":
        sys.stdout.buffer.write(report.as_json(evaluation, failed))
    else:
        sys.stdout.buffer.write(report.as_html(evaluation, failed).encode())
    for result in failed:
        log_failure(result)
    if failed:
        raise typer.Exit(1)


app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(cls=EvaluateCommand)
@taking(remote=remote_options)
def evaluate(
    gold: GoldFiles,
    remote: Remote,
    predictions: Predictions = None,
    sources: Sources = None,
    given_mentions: GivenMentions = False,
    translation: Translation = "fallback",
    min_confidence: MinConfidence = 0,
    clustering: Clustering = "inductive",
    format_: Format = "table",
) -> None:
    """Score an Enlaza server, or stored predictions, against gold documents."""
    options = Options(translation, min_confidence)
    evaluate_files(
        gold, predictions, remote.client, sources, given_mentions, options, clustering, format_
    )


def main() -> None:
    run_command(app)
