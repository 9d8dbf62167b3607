"""The `enlaza` command. Heavy imports wait until a command runs, so that --help is instant."""

import logging
import sys

import typer

from enlaza.cli import annotate, kb, serve, train
from enlaza.errors import EnlazaError

app = typer.Typer(
    help="Find, link and cluster the entities in English, Spanish and Chinese text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(serve.setup)
app.command()(annotate.annotate)
app.add_typer(kb.app, name="kb")
app.add_typer(train.app, name="train")


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("enlaza").setLevel(logging.INFO)
    try:
        app()
    except (EnlazaError, OSError) as error:
        sys.exit(f"error: {error}")
