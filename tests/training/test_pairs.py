import json
from dataclasses import replace

from enlaza.cluster.pairs import read_classifier
from enlaza.settings import Settings
from enlaza.training.clusterer.documents import linked_documents
from enlaza.training.clusterer.train import train_clusterer

PEOPLE = {
    "Mary Jones": "said she paints portraits in oils",
    "David Brown": "said he flies airships over oceans",
}
RECIPE = """
version = "test"
gold = ["gold.jsonl"]
even_odds = { people = 4, others = 7 }
threshold = 0.4
"""


def test_shared_words_are_learnt_from_made_namesakes(tmp_path, kb_folder):
    lines = [
        {
            "id": f"{name}{n}",
            "lang": "en",
            "text": f"{name} {does}.",
            "mentions": [{"start": 0, "end": len(name), "kb_id": f"NIL:{name}"}],
        }
        for name, does in PEOPLE.items()
        for n in range(5)
    ]
    (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (tmp_path / "recipe.toml").write_text(RECIPE)
    train_clusterer(tmp_path / "recipe.toml", tmp_path, tmp_path, Settings(kb=kb_folder))
    weights = read_classifier(tmp_path).people.weights
    assert min(weights["terms"], weights["nearby_terms"]) > 0.5
    assert weights["ambiguity"] < 0


def test_translations_take_turns_and_are_linked_only_once(tmp_path, pipeline):
    files = [tmp_path / f"{lang}.jsonl" for lang in ("en", "es")]
    for file in files:
        lines = (
            {
                "id": f"{file.stem}{n}",
                "lang": file.stem,
                "text": "Lima",
                "mentions": [{"start": 0, "end": 4}],
            }
            for n in range(3)
        )
        file.write_text("\n".join(map(json.dumps, lines)))
    linked = linked_documents(files, pipeline, tmp_path)
    assert [one.document.id for one in linked] == ["en0", "es1", "en2"]
    assert linked_documents(files, replace(pipeline, recognizer=None), tmp_path) == linked
