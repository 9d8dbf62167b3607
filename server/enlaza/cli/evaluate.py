"""`enlaza evaluate`."""

from functools import partial

from enlaza.cli.options import BaseModel, Cache, Kb, Recognizer, Server, connect, settings_from
from enlaza_client import Options
from enlaza_client.commands import MinConfidence, Translation
from enlaza_client.evaluation import command


def evaluate(
    gold: command.GoldFiles,
    kb: Kb = None,
    server: Server = None,
    predictions: command.Predictions = None,
    sources: command.Sources = None,
    given_mentions: command.GivenMentions = False,
    translation: Translation = "fallback",
    min_confidence: MinConfidence = 0,
    format_: command.Format = "table",
    recognizer: Recognizer = "tagger",
    cache: Cache = None,
    base_model: BaseModel = None,
) -> None:
    """Score Enlaza, or stored predictions, against gold documents."""
    client = partial(connect, server, settings_from(kb, cache, base_model, recognizer))
    options = Options(translation, min_confidence)
    command.evaluate_files(gold, predictions, client, sources, given_mentions, options, format_)
