"""`enlaza collection`."""

import typer

from enlaza.cli.collection import corrections, exporting, keeping, questions

app = typer.Typer(help="Question, correct, export and delete collections.", no_args_is_help=True)
app.command("list")(keeping.list_)
for command in (
    questions.clusters,
    questions.show,
    questions.related,
    questions.timeline,
    questions.documents,
    questions.document,
    corrections.link,
    corrections.merge,
    corrections.split,
    corrections.corrections,
    corrections.relink,
    exporting.export,
    keeping.copy,
    keeping.remove,
    keeping.delete,
):
    app.command()(command)
