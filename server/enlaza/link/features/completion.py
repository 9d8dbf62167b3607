"""Completing a bare name from its document: "Gobierno" in news of Spain is "Gobierno de España"."""

from enlaza.document import Language
from enlaza.link.profiles import Profile
from enlaza.names.similarity import Folded
from enlaza.text.terms import Terms, terms


def completion(name: Folded, profile: Profile, text_terms: Terms, lang: Language) -> float:
    """How much the document is about what one of the entity's names adds to this one."""
    best, ours = 0.0, {*name.words}
    for theirs in profile.names_like(name):
        if ours and ours < {*theirs.words}:
            if not name.is_han:
                rest = " ".join(word for word in theirs.words if word not in ours)
            else:
                rest = theirs.key.replace(name.key, " ")
            weights = [text_terms.get(term, 0) for term in terms(rest, lang)]
            best = max(best, min(weights, default=0))
    return best
