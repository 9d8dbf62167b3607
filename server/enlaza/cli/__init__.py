"""The `enlaza` command. Heavy imports wait until a command runs, so that --help is instant."""

import logging
from importlib.metadata import version
from typing import Annotated

import typer

from enlaza.cli import annotate, collection, evaluate, kb, serve, train
from enlaza.errors import EnlazaError
from enlaza_client.commands import run_command
from enlaza_client.evaluation.command import EvaluateCommand

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(serve.setup)
app.command()(annotate.annotate)
app.command(cls=EvaluateCommand)(evaluate.evaluate)
app.add_typer(kb.app, name="kb")
app.add_typer(collection.app, name="collection")
app.add_typer(train.app, name="train")


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"enlaza {version('enlaza')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Find, link and cluster the entities in English, Spanish and Chinese text."""


def main() -> None:
    logging.getLogger("enlaza").setLevel(logging.INFO)
    run_command(app, EnlazaError)
