import pytest

from enlaza.coreference.chains import find_chains
from enlaza.document import Document, EntityType, Language, Mention, Reading
from support import mentions_in


def chains_in(text, *found):
    return find_chains(Document("", text, Language.EN, mentions_in(text, *found)))


def chains(*found):
    text = " ".join(name for name, *_ in found)
    return sorted(sorted(chain.mentions) for chain in chains_in(text, *found))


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
        (("北京大学", "ORG"), ("北大", "ORG")),
        (("哈佛大学", "ORG"), ("哈佛", "PER")),
        (("江泽民", "PER"), ("江", "PER")),
        (("Ann Lee", "PER"), ("Mrs. Lee", "PER")),
        (("California", "GPE"), ("Calif.", "GPE")),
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
        (("Don Keller", "PER"), ("Martin Keller", "PER")),
        (("Mr. Okafor", "PER"), ("Mrs. Okafor", "PER")),
        (("New York", "GPE"), ("York", "GPE")),
        (("China Airlines", "ORG"), ("China", "GPE")),
        (("Boeing 787", "ORG"), ("Boeing", "ORG")),
        (("Prime Minister of Singapore", "PER"), ("Singapore", "GPE")),
        (("CNN Films", "ORG"), ("CNN", "ORG")),
        (("联合国环境规划署", "ORG"), ("联合国", "ORG")),
        (("San Diego", "GPE"), ("S.D.", "GPE")),
        (("Ann Smithson", "PER"), ("Smith", "PER")),
    ],
)
def test_lookalikes_stay_apart(pair):
    assert chains(*pair) == [[0], [1]]


def test_a_shared_surname_goes_to_the_person_named_last():
    names = ["Bill Clinton", "Clinton", "Hillary Clinton", "Clinton"]
    assert chains(*((name, "PER") for name in names)) == [[0, 1], [2, 3]]


def test_an_established_name_is_not_short_for_one_that_comes_later():
    short = [("Acme", "ORG")] * 2
    assert chains(*short, ("Acme Roadster", "ORG")) == [[0, 1], [2]]
    assert chains(*short, ("Acme Corp", "ORG")) == [[0, 1, 2]]


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        ("Delaware, Ohio; Iowa", 2),
        ("Delaware, Ohio and Iowa", 0),
        ("Delaware, Ohio, Iowa", 0),
    ],
)
def test_a_list_of_places_is_no_address(text, addresses):
    found = chains_in(text, ("Delaware", "GPE"), ("Ohio", "GPE"), ("Iowa", "GPE"))
    assert sum(bool(chain.address) for chain in found) == addresses


def test_a_nationality_completes_an_ordinary_spanish_name():
    text = "El Gobierno francés, el Gobierno ruso, la Renault francesa y el Senado mismo."
    found = mentions_in(text, *((n, "ORG") for n in ("Gobierno", "Gobierno", "Renault", "Senado")))
    names = [chain.names[0] for chain in find_chains(Document("", text, Language.ES, found))]
    assert names == ["Gobierno de Francia", "Gobierno de Rusia", "Renault", "Senado"]


def test_the_longest_name_leads_and_nominals_are_left_out():
    found = ("Obama", "PER"), ("president", "PER", "NOM"), ("Barack Obama", "PER")
    (chain,) = chains_in("Obama president Barack Obama", *found)
    assert chain.names == ("Barack Obama", "Obama")


def test_a_gloss_in_brackets_joins_its_chinese_name():
    (chain,) = chains_in("吉玛(Zimmer)说", ("吉玛", "PER"), ("Zimmer", "PER"))
    assert chain.names == ("吉玛", "Zimmer")


def test_titles_outside_the_names_keep_a_couple_apart():
    text = "Mr. Okafor cooked while Mrs. Okafor read. Mr. Okafor was tired."
    found = chains_in(text, *[("Okafor", "PER")] * 3)
    assert sorted(chain.mentions for chain in found) == [(0, 2), (1,)]


@pytest.mark.parametrize(
    ("text", "probability", "name"),
    [("German automaker Audi", 0.001, "Audi"), ("Mothers against Knives", 0.9, None)],
)
def test_only_a_phrase_that_the_tagger_takes_for_no_name_is_cut_to_one(text, probability, name):
    reading = Reading(0, len(text), probability, (), ())
    mention = Mention(0, len(text), text, EntityType.ORG, reading=reading)
    (chain,) = find_chains(Document("", text, Language.EN, (mention,)))
    assert chain.names == (name or text,)


def test_a_nationality_names_its_own_country():
    text = "El Gobierno dominicano y el Senado nigerino"
    mentions = mentions_in(text, ("Gobierno", "ORG"), ("Senado", "ORG"))
    found = find_chains(Document("", text, Language.ES, mentions))
    assert [c.names[0] for c in found] == ["Gobierno de República Dominicana", "Senado de Níger"]
