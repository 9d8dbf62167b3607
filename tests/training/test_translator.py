from collections import defaultdict

import msgspec

from enlaza.kb.entity import Entity
from enlaza.settings import Settings
from enlaza.training.gold import fold_of
from enlaza.training.translator.name_pairs import Pair, is_reserved, weighted_pairs
from enlaza.training.translator.train import train_translator
from enlaza.translate.names import NameTranslator
from support import entity

RESERVED = next(id_ for id_ in map(str, range(99)) if is_reserved(id_))
FREE = [id_ for id_ in map(str, range(99)) if not is_reserved(id_)]
HELD = next(id_ for id_ in map(str, range(99)) if fold_of(id_) == 0)
TRAINED = next(id_ for id_ in map(str, range(99)) if fold_of(id_) != 0)
RECIPE = """
version = "test"
seed = 1
kb = "kb.jsonl"
pair_files = []
vocabulary = 60
batch_tokens = 60
rounding_step = 0.08
[[stages]]
name = "only"
pairs = 1500
learning_rate = 0.003
weights = { zh = 1, es = 1, alias = 1, fame = 2, organization = 1, well-known = 0, word = 0 }
[shape]
d_model = 32
encoder_layers = 1
decoder_layers = 1
encoder_attention_heads = 2
decoder_attention_heads = 2
encoder_ffn_dim = 64
decoder_ffn_dim = 64
scale_embedding = true
init_std = 0.1
dropout = 0.0
"""


def test_no_name_of_a_reserved_entity_is_trained_on_from_any_source(tmp_path):
    entities = [
        entity(RESERVED, "GPE", 1, "Taiwan", "Taiwán", "臺灣"),
        entity(FREE[0], "GPE", 1, "Formosa", "Taiwan (isla)", "台湾"),
        entity(FREE[1], "GPE", 1, "London", "Londres"),
    ]
    rows = "zh\ten\tsource\tcount\n台灣\tTaiwan\tcedict\t\n伦敦\tLondon, England\tcedict\t\n"
    (tmp_path / "pairs.tsv").write_text(rows, encoding="utf-8")
    pairs = weighted_pairs(entities, [tmp_path / "pairs.tsv"], defaultdict(lambda: 1))
    assert set(pairs) == {Pair("londres", "london"), Pair("伦敦", "london")}


def test_the_list_and_gold_files_give_full_names_of_entities_that_are_not_reserved(tmp_path):
    listed = [
        Entity(title, "PER", {"en": title, "zh": name}, titles={"en": title})
        for title, name in [("Ada Lovelace", "阿达·洛夫莱斯"), ("Taiwan", "宝岛")]
    ]
    names = {"Banco de Ghana": "Bank of Ghana", "Banco": "Bank of Ghana", "Formosa": "Taiwan"}
    documents = [
        {"id": id_, "lang": "es", "text": n, "mentions": [{"start": 0, "end": len(n), "title": t}]}
        for id_, (n, t) in [*((TRAINED, pair) for pair in names.items()), (HELD, ("Roma", "Rome"))]
    ]
    (tmp_path / "gold.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(documents))
    kb, weights = [entity(RESERVED, "GPE", 1, "Taiwan")], defaultdict(lambda: 1)
    assert set(weighted_pairs(kb, [], weights, listed, [tmp_path / "gold.jsonl"])) == {
        Pair("阿达 洛夫莱斯", "ada lovelace"),
        Pair("阿达", "ada"),
        Pair("洛夫莱斯", "lovelace"),
        Pair("banco de ghana", "bank of ghana"),
    }


def test_a_tiny_translator_overfits_and_is_served_in_int8(tmp_path):
    entities = [
        entity(FREE[0], "GPE", 1, "London", "Londres", "伦敦"),
        entity(FREE[1], "ORG", 1, "United Nations", "Naciones Unidas"),
    ]
    (tmp_path / "kb.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(entities))
    (tmp_path / "recipe.toml").write_text(RECIPE)
    train_translator(tmp_path / "recipe.toml", tmp_path, tmp_path / "out")
    translator = NameTranslator(tmp_path / "out", Settings(cache=tmp_path / "cache"))
    assert translator.trust("naciones unidas", ["united nations"])["united nations"] > 0.5
    assert translator.trust("伦敦", ["london"])["london"] > 0.5

    # Three pairs cannot teach a new model anything, so the knowledge must come from the first.
    (tmp_path / "recipe.toml").write_text(RECIPE.replace("pairs = 1500", "pairs = 3"))
    train_translator(tmp_path / "recipe.toml", tmp_path, tmp_path / "more", start=tmp_path / "out")
    translator = NameTranslator(tmp_path / "more", Settings(cache=tmp_path / "cache"))
    assert translator.trust("伦敦", ["london"])["london"] > 0.2
