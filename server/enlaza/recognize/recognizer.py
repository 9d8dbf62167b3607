"""What the tagger and stanza have in common."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from enlaza.document import Language, Mention, Reading, Span
from enlaza.inference.shipped import ModelInfo
from enlaza.steps import Steps
from enlaza.text.sentences import Window


class Found(NamedTuple):
    mentions: list[Mention]
    alternatives: Sequence[Reading] = ()


class Recognizer(Protocol):
    info: ModelInfo

    def recognize(self, window: Window, lang: Language, given: Sequence[Span]) -> Steps[Found]:
        """Find a window's mentions. A given span that can be typed comes back as one too."""
        ...
