"""`enlaza train`."""

from pathlib import Path
from typing import Annotated

import typer

from enlaza.cli.options import BaseModel, kb_options, pipeline_options
from enlaza.settings import Settings
from enlaza_client.commands import taking

app = typer.Typer(help="Fit a model.", no_args_is_help=True)

Recipe = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A recipe.toml.")]
Data = Annotated[
    Path, typer.Option(metavar="DIR", exists=True, help="What the recipe's paths start from.")
]
Out = Annotated[
    Path, typer.Option(metavar="DIR", help="For the weights, and checkpoints to go on from.")
]


@app.command()
def tagger(
    recipe: Recipe,
    data: Data,
    out: Out,
    base_model: BaseModel = None,
    start: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", exists=True, dir_okay=False, help="A tagger's weights, to go on from."
        ),
    ] = None,
) -> None:
    """Train the tagger."""
    from enlaza.training.tagger.train import train_tagger

    train_tagger(recipe, data, out, base_model, start)


@app.command()
def translator(
    recipe: Recipe,
    data: Data,
    out: Out,
    start: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            exists=True,
            file_okay=False,
            help="A trained translator to go on from, with only the recipe's last stage.",
        ),
    ] = None,
) -> None:
    """Train the name translator."""
    from enlaza.training.translator.train import train_translator

    train_translator(recipe, data, out, start)


@app.command()
@taking(settings=pipeline_options)
def linker(
    gold: Annotated[
        list[Path],
        typer.Argument(
            metavar="GOLD...", exists=True, dir_okay=False, help="With ids of the --kb."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Pass it later as --linker.")],
    settings: Settings,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Do not go on from the shipped weights.")
    ] = False,
) -> None:
    """Fit the ranker, the NIL classifiers and their calibration on your own gold data and KB."""
    from enlaza.training.linker.train import train_linker

    train_linker(gold, out, settings, from_scratch)


@app.command()
@taking(settings=kb_options)
def categorizer(out: Out, settings: Settings) -> None:
    """Fit the model that guesses an entity's category, on the well-known entities in a KB."""
    from enlaza.loading import open_kb
    from enlaza.training.linker.categorizer import train_categorizer

    train_categorizer(open_kb(settings), out)


@app.command()
@taking(settings=kb_options)
def clusterer(recipe: Recipe, data: Data, out: Out, settings: Settings) -> None:
    """Fit the clusterer's pair classifier."""
    from enlaza.training.clusterer.train import train_clusterer

    train_clusterer(recipe, data, out, settings)
