"""The losses by which the narrow tagger learns from the wide one."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from enlaza.recognize.tags import NAME_TAGS, TAG_COUNT
from enlaza.recognize.words import Words
from enlaza.training.tagger.network import Batch, Network, mixed_precision, scores_by_word

_TEMPERATURE = 2
_STATES_WEIGHT = 0.5
_TAGS_WEIGHT, _CATEGORIES_WEIGHT = 0.7, 0.1


def divergence(scores: Tensor, taught: Tensor) -> Tensor:
    """For each row, how far its softened probabilities are from the teacher's."""
    ours, theirs = ((one / _TEMPERATURE).log_softmax(dim=-1) for one in (scores, taught))
    return _TEMPERATURE**2 * (theirs.exp() * (theirs - ours)).sum(dim=-1)


def imitation_loss(student: Network, teacher: Network, basis: Tensor, batch: Batch) -> Tensor:
    """Compare the tags, and each layer's states."""
    with mixed_precision():
        with torch.no_grad():
            wide = list(teacher.states(batch))
            targets, taught = [states @ basis for states in wide], teacher.head(wide[-1])
        narrow = list(student.states(batch))
        scores = student.head(narrow[-1])
    loss = divergence(scores[:, :TAG_COUNT].float(), taught[:, :TAG_COUNT].float())
    for states, target in zip(narrow, targets, strict=True):
        loss = loss + _STATES_WEIGHT * (states - target).square().mean(dim=-1)
    return loss[batch.real].mean()


@dataclass(frozen=True, slots=True)
class Lesson:
    """Sentences, with the teacher's scores for their words."""

    sentences: Sequence[Words]
    scores: Tensor


@torch.no_grad()
def lesson_of(teacher: Network, sentences: Sequence[Words]) -> Lesson:
    return Lesson(sentences, scores_by_word(teacher, sentences).half())


def lesson_loss(student: Network, lesson: Lesson) -> Tensor:
    """Compare the tags, and the categories as far as the teacher takes a word for a name."""
    scores, taught = scores_by_word(student, lesson.sentences), lesson.scores.float()
    in_name = taught[:, :TAG_COUNT].softmax(dim=-1)[:, NAME_TAGS].sum(dim=-1)
    of_tags = divergence(scores[:, :TAG_COUNT], taught[:, :TAG_COUNT])
    in_name *= taught[:, TAG_COUNT:].any()  # The first teacher knows no categories.
    of_categories = divergence(scores[:, TAG_COUNT:], taught[:, TAG_COUNT:])
    return (_TAGS_WEIGHT * of_tags + _CATEGORIES_WEIGHT * in_name * of_categories).mean()
