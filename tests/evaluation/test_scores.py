import pytest

from benchmarks.corpora import Corpora
from benchmarks.sample import drops
from enlaza_client.evaluation.alignment import as_corpus
from enlaza_client.evaluation.mistakes import Mistake, count_mistakes
from enlaza_client.evaluation.run import evaluate, read_predictions
from enlaza_client.labels import Label, Labelled

ANCHOR = Label(90, 95, "PER", kb_id="Q1")


def scored(gold, predicted, given=False, **fields):
    golds = as_corpus([Labelled("d", mentions=(*gold, ANCHOR), **fields)])
    return evaluate(golds, [Labelled("d", mentions=(*predicted, ANCHOR))], given)


def rates(evaluation, measure, part="names"):
    score = evaluation.slices[part].scores[measure]
    return score.precision, score.recall


@pytest.mark.parametrize(
    ("gold", "predicted"),
    [
        ([Label(0, 9, "ORG", head=(4, 9))], [Label(4, 9, "ORG")]),
        ([Label(0, 4, "PLACE")], [Label(0, 4, "FAC")]),
        ([Label(0, 4, None)], [Label(0, 4, "ORG")]),
        ([Label(0, 4, "PER", kb_id="Q2", alt_ids=("Q3",))], [Label(0, 4, "PER", kb_id="Q3")]),
        ([Label(0, 4, "PER", optional=True)], []),
        ([Label(0, 4, "PER", optional=True)], [Label(0, 4, "ORG", kb_id="Q5")]),
        ([Label(0, 4, "OTHER")], [Label(0, 4, "ORG")]),
        ([], [Label(0, 4, "ORG", "NOM")]),
        (
            [Label(0, 4, "GPE", kb_id="enwiki:San José")],
            [Label(0, 4, "GPE", kb_id="Q3070", url="https://en.wikipedia.org/wiki/San_Jos%C3%A9")],
        ),
    ],
    ids=["head", "place", "null", "alt", "optional", "optional found", "other", "nominal", "title"],
)
def test_what_the_gold_fields_allow_is_right(gold, predicted):
    evaluation = scored(gold, predicted)
    assert {score.f1 for score in evaluation.slices["names"].scores.values()} == {1}


def test_only_the_labelled_range_counts():
    assert rates(scored([], [Label(0, 4, "PER")], eval_span=(50, 99)), "NER") == (1, 1)
    assert rates(scored([], [Label(0, 4, "PER")]), "NER") == (0.5, 1)


def test_a_place_is_not_an_organisation():
    evaluation = scored([Label(0, 4, "PLACE")], [Label(0, 4, "ORG")])
    assert rates(evaluation, "NERC") == (0.5, 0.5)
    assert rates(evaluation, "NERC", "PLACE") == rates(evaluation, "NERC", "ORG") == (0, 0)
    assert rates(evaluation, "NERC", "PER") == (1, 1)


def test_nominals_are_scored_apart_where_the_corpus_labels_them():
    evaluation = scored([Label(0, 4, "ORG", "NOM")], [Label(5, 8, "ORG", "NOM")])
    assert [rates(evaluation, "NER", part) for part in ("names", "nominals", "all")] == [
        (1, 1),
        (0, 0),
        (0.5, 0.5),
    ]


def test_an_unclustered_nil_is_a_cluster_of_its_own():
    gold = [Label(at, at + 1, kb_id="NIL") for at in (0, 2)]
    merged = [Label(at, at + 1, cluster_id="NIL7") for at in (0, 2)]
    assert rates(scored(gold, merged), "B-Cubed") == pytest.approx((2 / 3, 1))


def test_accuracy_counts_nil_and_an_unanswered_mention_is_wrong():
    gold = [Label(0, 1, kb_id="NIL"), Label(2, 3, kb_id="NIL"), Label(4, 5, kb_id="Q2")]
    evaluation = scored(gold, [Label(0, 1), Label(4, 5, kb_id="Q2")], given=True)
    measures = "Accuracy", "Accuracy in KB", "Accuracy on NIL"
    assert [rates(evaluation, measure)[1] for measure in measures] == [0.75, 1, 0.5]


def test_a_corpus_without_links_takes_no_part_in_linking_measures():
    plain = as_corpus([Labelled("plain", lang="es", mentions=(Label(0, 4, "PER"),))])
    linked = as_corpus([Labelled("linked", lang="en", mentions=(ANCHOR,))])
    found = [Labelled("plain", mentions=(Label(0, 4, "PER", kb_id="Q9"),)), linked[0].document]
    evaluation = evaluate(plain + linked, found)
    assert rates(evaluation, "Linked") == (1, 1)
    assert list(evaluation.slices["es"].scores) == ["NER", "NERC"]


def test_the_interval_is_about_the_binomial_one():
    golds = as_corpus([Labelled(str(n), mentions=(ANCHOR,)) for n in range(400)])
    evaluation = evaluate(golds, [gold.document for gold in golds[::2]], given=True)
    score = evaluation.slices["names"].scores["Accuracy"]
    assert (score.low, score.f1, score.high) == pytest.approx((0.451, 0.5, 0.549), abs=0.008)


def test_each_mistake_is_counted_once_by_its_kind():
    gold = [Label(at, at + 4, "PER", kb_id="Q2") for at in range(0, 50, 10)]
    predicted = [
        Label(11, 14, "PER", kb_id="Q2"),
        Label(20, 24, "ORG", kb_id="Q2"),
        Label(30, 34, "PER", kb_id="Q3"),
        Label(40, 44, "PER"),
        Label(50, 54, "PER", kb_id="Q3"),
        Label(60, 64, "PER"),
    ]
    evaluation = scored([*gold, Label(50, 54, "PER", kb_id="NIL")], predicted)
    assert count_mistakes(evaluation.golds, evaluation.pairs) == dict.fromkeys(Mistake, 1)


@pytest.mark.parametrize(
    ("peer", "f1"),
    [
        ("refined", 78.5),
        ("rel", 74.9),
        ("genre", 68.8),
        ("ambiverse", 66.0),
        ("dbpedia-spotlight", 53.2),
    ],
)
def test_the_peers_known_figures_are_reproduced(data, peer, f1):
    golds = Corpora(data).gold("link-en")
    files = [data / "peers" / peer / file.name for file in Corpora(data).files("link-en")]
    evaluation = evaluate(golds, read_predictions(files, golds))
    assert round(100 * evaluation.slices["names"].scores["Linked"].f1, 1) == f1


def test_the_sample_check_fails_on_a_drop_and_not_on_rounding():
    assert drops({"a": 80, "b": 80, "c": 80}, {"a": 79.8, "b": 79, "c": 85}) == [
        "b fell from 80 to 79"
    ]
