"""`enlaza evaluate`."""

from functools import partial

from enlaza.cli.options import Workers, connect, pipeline_options, with_workers
from enlaza.settings import Settings
from enlaza_client import Options
from enlaza_client.commands import (
    Clustering,
    MinConfidence,
    Remote,
    Translation,
    remote_options,
    taking,
)
from enlaza_client.evaluation import command


@taking(remote=remote_options, settings=pipeline_options)
def evaluate(
    gold: command.GoldFiles,
    remote: Remote,
    settings: Settings,
    predictions: command.Predictions = None,
    sources: command.Sources = None,
    given_mentions: command.GivenMentions = False,
    translation: Translation = "fallback",
    min_confidence: MinConfidence = 0,
    clustering: Clustering = "inductive",
    format_: command.Format = "table",
    workers: Workers = None,
) -> None:
    """Score Enlaza, or stored predictions, against gold documents."""
    settings = with_workers(settings, workers)
    client, options = partial(connect, remote, settings), Options(translation, min_confidence)
    command.evaluate_files(
        gold, predictions, client, sources, given_mentions, options, clustering, format_
    )
