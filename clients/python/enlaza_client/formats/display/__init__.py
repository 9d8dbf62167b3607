"""The styles and scripts that the server's web page and `--format html` share."""

import re
from pathlib import Path

FOLDER = Path(__file__).parent

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


def styles(*names: str) -> str:
    return "\n".join((FOLDER / name).read_text("utf-8") for name in names)


def script(name: str) -> str:
    """A module after all that it imports, as one. No two may declare the same name."""
    sources: dict[str, str] = {}

    def add(module: str) -> None:
        source = (FOLDER / module).read_text("utf-8")
        for imported in _IMPORT.findall(source):
            add(imported)
        sources.setdefault(module, _IMPORT.sub("", source))

    add(name)
    return "\n".join(sources.values())
