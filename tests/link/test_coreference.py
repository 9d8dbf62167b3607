import pytest

from enlaza.link.coreference import find_chains
from support import mentions_in


def chains(*found):
    mentions = mentions_in(" ".join(name for name, *_ in found), *found)
    return sorted(sorted(chain.mentions) for chain in find_chains(mentions))


@pytest.mark.parametrize(
    ("long", "short"),
    [
        (("Barack Obama", "PER"), ("Obama", "PER")),
        (("Michael Jordan", "PER"), ("Jordan", "GPE")),
        (("José Luis Rodríguez Zapatero", "PER"), ("Rodríguez Zapatero", "PER")),
        (("贝拉克·奥巴马", "PER"), ("奥巴马", "PER")),
        (("World Health Organization", "ORG"), ("WHO", "ORG")),
        (("Boeing Co.", "ORG"), ("Boeing", "ORG")),
        (("北京市", "GPE"), ("北京", "GPE")),
        (("JAPAN", "GPE"), ("Japan", "GPE")),
    ],
)
def test_a_short_name_joins_its_long_one_before_or_after_it(long, short):
    assert chains(long, short) == chains(short, long) == [[0, 1]]


@pytest.mark.parametrize(
    "pair",
    [
        (("王伟", "PER"), ("王军", "PER")),
        (("中国银行", "ORG"), ("中国", "GPE")),
        (("Iran", "GPE"), ("Iraq", "GPE")),
        (("New York", "GPE"), ("York", "GPE")),
        (("China Airlines", "ORG"), ("China", "GPE")),
        (("Ann Smithson", "PER"), ("Smith", "PER")),
    ],
)
def test_lookalikes_stay_apart(pair):
    assert chains(*pair) == [[0], [1]]


def test_a_shared_surname_goes_to_the_person_named_last():
    names = ["Bill Clinton", "Clinton", "Hillary Clinton", "Clinton"]
    assert chains(*((name, "PER") for name in names)) == [[0, 1], [2, 3]]


def test_the_longest_name_leads_and_nominals_are_left_out():
    found = ("Obama", "PER"), ("president", "PER", "NOM"), ("Barack Obama", "PER")
    (chain,) = find_chains(mentions_in("Obama president Barack Obama", *found))
    assert chain.names == ("Barack Obama", "Obama")
