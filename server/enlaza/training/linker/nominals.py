"""Fitting the classifiers that judge what a nominal may mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec import structs

from enlaza.document import Document, Kind
from enlaza.inference.numeric import Logistic
from enlaza.link.nominals import Antecedent, Antecedents
from enlaza.link.profiles import Profiles
from enlaza.settings import NominalMethod
from enlaza.training.gold import head_of
from enlaza.training.logistic import fit_logistic
from enlaza_client.labels import Labelled


@dataclass(frozen=True, slots=True)
class NominalExample:
    document_id: str
    antecedents: list[Antecedent]
    kb_id: str | None


def with_nominal_heads(gold: Labelled) -> Labelled:
    """Cut each nominal that is given as a whole phrase down to its head noun, by rule."""
    text = gold.text or ""
    cut = [
        structs.replace(label, head=head)
        if label.kind == Kind.NOM and (head := head_of(text, label))[0] < head[1]
        else label
        for label in gold.mentions
    ]
    return structs.replace(gold, mentions=tuple(cut))


def nominal_examples(
    gold: Labelled, linked: Document, profiles: Profiles, method: NominalMethod
) -> Iterator[NominalExample]:
    """The nominals that the recogniser found. One that the gold data lacks means nothing."""
    labels = {label.span: label for label in with_nominal_heads(gold).mentions}
    antecedents, (start, end) = (
        Antecedents(linked, profiles, method),
        gold.eval_span or (0, len(linked.text)),
    )
    for mention in linked.mentions:
        label = labels.get((mention.start, mention.end))
        if (
            mention.kind is Kind.NOM
            and start <= mention.start < end
            and (not label or label.is_required)
        ):
            kb_id = label.kb_id if label and not label.is_nil else None
            yield NominalExample(gold.id, antecedents.to(mention), kb_id)


def fit_nominals(examples: Sequence[NominalExample], start: Logistic | None) -> Logistic:
    if start and not any(example.kb_id for example in examples):
        return start
    prior = start or Logistic({}, -3)
    pairs = [(example, antecedent) for example in examples for antecedent in example.antecedents]
    names = sorted(
        {*prior.weights, *(name for _, antecedent in pairs for name in antecedent.features)}
    )
    rows = [[antecedent.features.get(name, 0) for name in names] for _, antecedent in pairs]
    labels = [antecedent.link.kb_id == example.kb_id for example, antecedent in pairs]
    return fit_logistic(rows, labels, names, prior, 5 if start else 1)
