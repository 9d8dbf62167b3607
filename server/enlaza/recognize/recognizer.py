"""What the tagger and stanza have in common."""

from collections.abc import Sequence
from typing import Protocol

from enlaza.document import Language, Mention, Span
from enlaza.inference.shipped import ModelInfo
from enlaza.text.sentences import Window


class Recognizer(Protocol):
    info: ModelInfo

    def recognize(self, window: Window, lang: Language, given: Sequence[Span]) -> list[Mention]:
        """Find a window's mentions. A given span that can be typed comes back as one too."""
        ...
