import json
import random
import string

import pytest
from transformers import BertTokenizer, DistilBertConfig, DistilBertModel

from enlaza.document import Document, EntityType, Kind, Language
from enlaza.inference.hub import file_sha256
from enlaza.recognize import tags
from enlaza.recognize.mentions import find_mentions
from enlaza.recognize.tagger import Tagger
from enlaza.recognize.words import WordSplitter
from enlaza.settings import Settings
from enlaza.steps import finish
from enlaza.training.tagger.augmentation import swap_names, with_dateline, with_list
from enlaza.training.tagger.corpora import Label, LabelledSentence, Opinion
from enlaza.training.tagger.gazetteer import Gazetteer
from enlaza.training.tagger.targets import encode
from enlaza.training.tagger.teachers import label_texts
from enlaza.training.tagger.train import train_tagger
from enlaza_client.formats.labelled import read_labelled
from support import ENTITIES, entity

TEXT = "Ann Lee left Lima today."
PLACE = frozenset({EntityType.GPE, EntityType.LOC, EntityType.FAC})
GPE, ORG = frozenset({EntityType.GPE}), frozenset({EntityType.ORG})
RECIPE = """
version = "test"
seed = 1
kb = "kb.jsonl"
rounding_step = 0.3
base = {{ name = "tiny", layers = 1, sha256 = {{ "model.safetensors" = "{sha256}" }} }}
[[stages]]
name = "only"
tokens = 4000
neurons = 48
batch_tokens = 40
learning_rate = 0.003
keep_unlabelled = 1
noise = {{ lower = 0, upper = 0, unaccented = 0, wrapped = 0.1, headline = 0.1 }}
corpora = [{{ files = ["{{data}}/gold.jsonl"], weight = 1 }}]
[[stages]]
name = "narrower"
tokens = 1000
neurons = 40
batch_tokens = 40
learning_rate = 0.001
keep_unlabelled = 1
noise = {{ lower = 0, upper = 0, unaccented = 0, wrapped = 0, headline = 0 }}
corpora = [{{ files = ["{{data}}/gold.jsonl"], weight = 1 }}]
"""


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *TEXT[:-1].split(), *string.punctuation]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
    config = DistilBertConfig(vocab_size=len(pieces), dim=32, hidden_dim=64, n_heads=2, n_layers=2)
    DistilBertModel(config).save_pretrained(folder)
    return folder


def test_a_tiny_tagger_overfits_is_served_in_int8_and_teaches(tmp_path, base):
    mentions = [{"start": 0, "end": 7, "type": "PER"}, {"start": 13, "end": 17, "type": "PLACE"}]
    gold = {"id": "1", "lang": "en", "text": TEXT, "mentions": mentions}
    (tmp_path / "gold.jsonl").write_text(json.dumps(gold))
    (tmp_path / "kb.jsonl").write_text('{"id": "1", "type": "GPE", "labels": {"en": "Lima"}}')
    (tmp_path / "r.toml").write_text(RECIPE.format(sha256=file_sha256(base / "model.safetensors")))
    train_tagger(tmp_path / "r.toml", tmp_path, tmp_path / "out", base)

    settings = Settings(base_model=base, cache=tmp_path / "cache")
    found = finish(
        find_mentions(Tagger(tmp_path / "out", settings), Document("", TEXT, Language.EN))
    )
    names = [(m.start, m.end, m.type) for m in found.mentions if m.kind is Kind.NAM]
    assert names == [(0, 7, "PER"), (13, 17, "GPE")]

    (tmp_path / "labels.toml").write_text(
        f"[texts.raw]\nlang = 'en'\ncharacters = {{ 'gold.jsonl' = 99 }}\n"
        f"teachers = {{ tiny = 'tagger:{tmp_path / 'out'}' }}"
    )
    label_texts(tmp_path / "labels.toml", tmp_path, tmp_path / "labels", (), settings)
    (labelled,) = read_labelled(tmp_path / "labels/raw.tiny.jsonl.gz")
    assert [(*m.span, m.type) for m in labelled.mentions if m.kind == "NAM"] == names


def opinions(*types):
    return tuple(Opinion((Label(13, 17, Kind.NAM, one),), nominals=True) for one in types)


@pytest.mark.parametrize(
    ("said", "allowed"),
    [([PLACE], PLACE), ([PLACE, GPE], GPE), ([ORG, GPE], ORG | GPE), ([ORG, GPE, PLACE], GPE)],
)
def test_a_word_may_have_the_tags_with_the_most_votes(base, said, allowed):
    sentence = LabelledSentence(TEXT, Language.EN, opinions(*said))
    lima = encode(sentence, WordSplitter(base / "tokenizer.json")).allowed[3]
    assert set(lima.nonzero()[0]) == {tags.tag(Kind.NAM, type_, tags.SINGLE) for type_ in allowed}


def test_only_a_name_that_labellers_agree_on_is_swapped():
    gazetteer = Gazetteer([entity for entity in ENTITIES if entity.id == "Q956"])

    def swapped(*said):
        sentence = LabelledSentence(TEXT, Language.EN, opinions(*said))
        return swap_names(sentence, 1, gazetteer, random.Random(0))

    assert swapped(PLACE, GPE).text == "Ann Lee left Beijing today."
    assert {(o.labels[0].start, o.labels[0].end) for o in swapped(PLACE, GPE).opinions} == {
        (13, 20)
    }
    assert swapped(ORG, GPE).text == TEXT


@pytest.mark.parametrize("lang", [Language.EN, Language.ZH])
@pytest.mark.parametrize("opening", [with_dateline, with_list])
def test_a_made_opening_labels_its_names_and_moves_the_others(opening, lang):
    known = [*ENTITIES, entity("p", "PER", 1, "Wang Wei", zh="王伟")]
    sentence = LabelledSentence(TEXT, lang, opinions(GPE))
    made = opening(sentence, Gazetteer(known), random.Random(1))
    *added, last = (made.text[label.start : label.end] for label in made.opinions[0].labels)
    assert last == "Lima"
    assert {*added} & {name for one in known for name in one.names()}
