"""What the tagger is shown: corpora read in one convention, and the sentences made from them."""

import json
import random

import pytest

from enlaza.categories import Category
from enlaza.document import PLACES, EntityType, Kind, Language
from enlaza.errors import ModelError
from enlaza.kb.entity import Entity
from enlaza.recognize import tags
from enlaza.recognize.words import Words
from enlaza.training.tagger.augmentation import spaced, title_case
from enlaza.training.tagger.corpora import Corpus, read_corpus
from enlaza.training.tagger.gazetteer import Gazetteer
from enlaza.training.tagger.keywords import category_by_keyword
from enlaza.training.tagger.listings import as_table, with_dateline, with_roster
from enlaza.training.tagger.sentences import LabelledSentence, joined
from enlaza.training.tagger.swapping import swap_names
from enlaza.training.tagger.targets import encode
from enlaza.training.tagger.written import read_written


def described(id_, type_, description, en, zh):
    return Entity(id_, type_, {"en": en, "zh": zh}, descriptions={"en": description})


@pytest.fixture(scope="module")
def gazetteer():
    return Gazetteer(
        [
            described("Q1", "GPE", "capital city of Ecuador", "Quito", "基多"),
            described("Q2", "PER", "Chinese table tennis player", "Ma Long", "马龙"),
            described("Q3", "ORG", "football club", "Emelec", "埃梅莱克"),
            described("Q4", "ORG", "news agency", "Xinhua", "新华社"),
        ]
    )


def sentence(lang, *parts):
    text, labels = joined(parts)
    return LabelledSentence(text, Language(lang), tuple(labels))


def marked(sentence):
    return [(sentence.text[one.start : one.end], one.category) for one in sentence.labels]


class ByCharacter:
    def split(self, text):
        return Words([], [], [(at, at + 1) for at in range(len(text))], [])


@pytest.fixture
def read(tmp_path, gazetteer):
    def read(lang, text, name, type_, kb_id=None, **quirks):
        start = text.index(name)
        mention = {"start": start, "end": start + len(name), "type": type_, "kb_id": kb_id}
        gold = {"id": "1", "lang": lang, "text": text, "mentions": [mention]}
        (tmp_path / "gold.jsonl").write_text(json.dumps(gold))
        (only,) = read_corpus(Corpus("", 1, **quirks), tmp_path / "gold.jsonl", gazetteer)
        return only

    return read


@pytest.mark.parametrize("own_convention", [True, False])
def test_a_corpus_that_joins_addresses_allows_a_name_for_each_place(read, own_convention):
    address = read("zh", "在日本大阪住", "日本大阪", "PLACE", own_convention=own_convention)
    allowed = encode(address, ByCharacter()).allowed
    ours = [tags.tag(Kind.NAM, EntityType.GPE, at) for at in tags.positions(2) * 2]
    assert allowed[range(1, 5), ours].all() == own_convention
    assert not allowed[[0, 5], tags.NAME_TAGS].any()


def test_a_corpus_that_leaves_out_a_generic_word_allows_it_in_the_name(read):
    (label,) = read("es", "Cruzó el golfo de Cádiz", "Cádiz", "PLACE", own_convention=True).labels
    assert (label.start, label.loose, label.types) == (9, True, PLACES)


@pytest.mark.parametrize("nominals", [True, False])
def test_an_unmarked_word_may_be_a_nominal_only_if_the_corpus_marks_none(read, nominals):
    allowed = encode(
        read("en", "a Quito", "Quito", "GPE", nominals=nominals), ByCharacter()
    ).allowed
    assert allowed[0, tags.NOMINAL_TAGS].any() != nominals


@pytest.mark.parametrize(
    ("text", "name", "type_", "kb_id", "category"),
    [
        ("Ma won.", "Ma", "PER", "Q2", "athlete"),
        ("Ma won.", "Ma", "PER", None, None),
        ("Emelec won.", "Emelec", "ORG", None, "team"),
        ("Quito won.", "Quito", "ORG", "Q1", None),
        ("Es la UTE.", "UTE", "ORG", "NIL:Equinoctial_University", "university"),
        ("Ask Senator Obuya.", "Obuya", "PER", None, "politician"),
    ],
)
def test_a_category_comes_from_the_link_the_name_or_a_title(
    read, text, name, type_, kb_id, category
):
    assert marked(read("en", text, name, type_, kb_id)) == [(name, category)]


def test_a_keyword_counts_only_for_its_own_type():
    assert category_by_keyword("PER", "Ada King") is None
    assert category_by_keyword("FAC", "Party Bridge") is Category.TRANSPORT
    assert category_by_keyword("ORG", "Bears", "National Football League team") is Category.TEAM


def test_a_private_person_stays_private_under_a_famous_name(gazetteer):
    nurse = sentence("en", ("Ida Voss", Category.PRIVATE), ", a nurse in ", ("Ulm", Category.CITY))
    swapped = swap_names(nurse, 1, gazetteer, random.Random(0))
    assert marked(swapped) == [("Ma Long", "private"), ("Quito", "city")]


def test_a_name_stays_if_no_other_of_its_category_is_known(gazetteer):
    lake = sentence("en", ("Lake Tana", Category.WATER))
    assert all(swap_names(lake, 1, gazetteer, random.Random(seed)) == lake for seed in range(9))


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("opening", [with_dateline, with_roster])
def test_a_made_opening_labels_its_names_and_moves_the_others(gazetteer, opening, lang):
    made = opening(sentence(lang, "To ", ("Lima", Category.CITY)), gazetteer, random.Random(1))
    *added, last = (name for name, _ in marked(made))
    assert last == "Lima"
    assert {*added} & {"Quito", "基多", "马龙", "Emelec"}


def test_a_table_labels_its_names_and_none_of_its_other_cells(gazetteer):
    source = sentence("en", "prices in ", ("lima", Category.CITY))
    tables = [as_table(source, gazetteer, random.Random(seed)) for seed in range(200)]
    names = {name for table in tables for name in marked(table)}
    assert {("Quito", "city"), ("Emelec", "team"), ("Long, Ma", "athlete")} <= names
    assert {name for name, _ in names} <= {"Quito", "Emelec", "Xinhua", "Ma Long", "Long, Ma"}
    assert any("Prices" in table.text for table in tables)
    assert not any("Lima" in table.text for table in tables)


def test_labels_follow_their_names_when_spaces_are_put_in():
    plain = sentence("zh", "他从", ("基多", Category.CITY), "到", ("利马", Category.CITY))
    made = [spaced(plain, random.Random(seed)) for seed in range(40)]
    assert {name for one in made for name, _ in marked(one)} == {"基多", "基 多", "利马", "利 马"}


def test_a_title_keeps_its_small_words_small():
    assert title_case("eBay's chief quits in a row") == "EBay's Chief Quits in a Row"


@pytest.mark.parametrize(
    "saved",
    [
        b"[Ida|private]\\tUlm\n",
        b"\xef\xbb\xbf[Ida| Private]\tUlm \r\n\r\n",
        b"\n[Ida|private]\\nUlm",
    ],
)
def test_marked_text_is_read_however_it_was_saved(tmp_path, saved):
    (tmp_path / "en-notes.txt").write_bytes(saved)
    ((text, lang, (label,)),) = read_written(tmp_path / "en-notes.txt")
    assert (text, lang, label.start, label.end, label.category) == (
        "Ida\nUlm",
        "en",
        0,
        3,
        "private",
    )


@pytest.mark.parametrize(
    ("name", "saved", "cause"),
    [
        ("en-a.txt", b"Fine.\n[Ida|nurse]", "line 2.*nurse"),
        ("notes.txt", b"Fine.", "its language"),
        ("es-a.txt", "España".encode("cp1252"), "UTF-8"),
    ],
)
def test_bad_marked_text_is_refused_with_the_cause(tmp_path, name, saved, cause):
    (tmp_path / name).write_bytes(saved)
    with pytest.raises(ModelError, match=cause):
        list(read_written(tmp_path / name))
