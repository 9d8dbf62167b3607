"""The neural ranker's vectors of text, context and entity (Mendes et al. 2017, figure 2).

An entity is encoded when it first becomes a candidate, so compiling a KB costs nothing more.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enlaza.document import Language
from enlaza.inference.sentence_encoder import SentenceEncoder
from enlaza.link.candidates.candidate import Candidate
from enlaza.link.profiles import Profile
from enlaza.link.query import Query

Vector = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Vectors:
    text: Vector
    """The mean of the contexts in the query's passage."""
    context: Vector
    entities: Sequence[Vector]


@dataclass(frozen=True, slots=True)
class Vectorizer:
    encoder: SentenceEncoder

    def of(
        self, queries: Sequence[Query], shortlists: Sequence[Sequence[Candidate]]
    ) -> list[Vectors]:
        contexts = self.encoder.encode([query.context for query in queries])
        text = np.mean(contexts, axis=0)
        texts = [_text_of(candidate.profile) for shortlist in shortlists for candidate in shortlist]
        entities = iter(self.encoder.encode(texts))
        return [
            Vectors(text, context, [next(entities) for _ in shortlist])
            for context, shortlist in zip(contexts, shortlists, strict=True)
        ]


def _text_of(profile: Profile) -> str:
    """Its name is left out, since every candidate's resembles the mention."""
    about = profile.texts.get(Language.EN) or next(iter(profile.texts.values()), "")
    return f"{profile.qualifier.strip(' ,()')} {about}".strip()
