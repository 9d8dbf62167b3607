"""Entity recognition, linking and clustering for English, Spanish and Chinese.

with enlaza.load() as nlp:
    for result in nlp.link(["Angela Merkel visitó Pekín."]):
        print([(mention.text, mention.kb_id) for mention in result.mentions])
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from os import PathLike

    from enlaza.library import Enlaza


def load(kb: str | PathLike[str] | None = None, **settings: Any) -> Enlaza:
    """Load the models and a compiled KB, by default the starter KB, into this process.

    The settings are the pipeline options of `enlaza serve`, such as `ranker="neural"`,
    `translator="opus-mt"` or `collections="my-folder"`. A large input is shared among at most
    `workers` processes, by default one for each core.
    """
    # Imported here, so that `import enlaza` loads no other package.
    from enlaza.library import Enlaza
    from enlaza.settings import settings_from

    return Enlaza.load(settings_from(kb=kb, **settings))


def __getattr__(name: str) -> str:
    if name != "__version__":
        raise AttributeError(f"module 'enlaza' has no attribute {name!r}")
    from importlib.metadata import version  # It is slow to import.

    return version("enlaza")
