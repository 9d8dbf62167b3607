"""Merging the answers of the two paths."""

from dataclasses import replace

from enlaza.document import Link, Route, Vote


def vote(native: Vote, translated: Vote | None) -> Link | None:
    """Prefer a KB id to NIL, and the more confident of two ids (Monahan et al. 2011, 5.2)."""
    if translated is None or translated.link is None:
        return native.link
    if native.link is None:
        return translated.link
    if native.link.kb_id == translated.link.kb_id:
        confidence = max(native.link.confidence, translated.link.confidence)
        return replace(native.link, confidence=confidence, path=Route.BOTH)
    if translated.normalized_confidence > native.normalized_confidence:
        return translated.link
    return native.link
