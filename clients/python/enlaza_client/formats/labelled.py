"""Reading gold data or predictions, in whichever format a file's name says."""

from collections.abc import Sequence
from pathlib import Path

from enlaza_client.formats import conll, conllu, jsonl, tac
from enlaza_client.formats.files import FormatError, extension
from enlaza_client.labels import Labelled


def read_labelled(
    path: Path, sources: Path | None = None, gold: Sequence[Path] = ()
) -> list[Labelled]:
    """`sources` is the folder of a TAC file's documents, and `gold` what predictions answer."""
    match extension(path):
        case suffix if suffix in jsonl.EXTENSIONS:
            return list(jsonl.read_labelled(path))
        case ".tsv" if conll.is_conll(path):
            return conll.read_labelled(path)
        case ".tab" | ".tsv" | ".tac":
            return tac.read_labelled(path, sources, gold)
        case ".ttl" | ".nif":
            from enlaza_client.formats import nif  # rdflib is slow to import.

            return nif.read_labelled(path)
        case ".conll" | ".bio" | ".iob" | ".txt":
            return conll.read_labelled(path)
        case ".conllu":
            return conllu.read_labelled(path)
    raise FormatError(
        f"cannot tell the format of {path}; its name must end in .jsonl, .tab or .tsv (TAC), "
        ".ttl (NIF), .conll or .conllu"
    )
