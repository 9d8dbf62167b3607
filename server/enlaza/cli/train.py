"""`enlaza train`."""

from pathlib import Path
from typing import Annotated

import typer

from enlaza.cli.options import BaseModel, Cache, settings_from

app = typer.Typer(help="Fit a model from its recipe.", no_args_is_help=True)

Recipe = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A recipe.toml.")]
Data = Annotated[
    Path, typer.Option(metavar="DIR", exists=True, help="What the recipe's paths start from.")
]
Out = Annotated[
    Path, typer.Option(metavar="DIR", help="For the weights, and checkpoints to go on from.")
]


@app.command()
def tagger(recipe: Recipe, data: Data, out: Out, base_model: BaseModel = None) -> None:
    """Fine-tune the tagger."""
    from enlaza.training.tagger import train_tagger

    train_tagger(recipe, data, out, base_model)


@app.command()
def translator(recipe: Recipe, data: Data, out: Out) -> None:
    """Train the name translator."""
    from enlaza.training.translator import train_translator

    train_translator(recipe, data, out)


@app.command()
def linker(
    recipe: Recipe,
    data: Data,
    out: Out,
    kb: Annotated[Path, typer.Option(metavar="DIR", help="The KB that the gold ids are in.")],
    cache: Cache = None,
) -> None:
    """Fit the ranker and the NIL classifiers."""
    from enlaza.training.linker import train_linker

    train_linker(recipe, data, out, settings_from(kb, cache))


@app.command()
def labels(
    recipe: Recipe,
    data: Data,
    out: Out,
    teacher: Annotated[
        list[str] | None, typer.Option(help="Run only these teachers.", show_default="all")
    ] = None,
    cache: Cache = None,
) -> None:
    """Label raw text with the tagger's teachers."""
    from enlaza.training.teachers import label_texts

    label_texts(recipe, data, out, teacher or (), settings_from(None, cache))
