import pickle
import subprocess
import sys
from importlib.metadata import entry_points

import pytest
import spacy
from spacy.tokens import DocBin

import enlaza.spacy_component  # noqa: F401
from support import needs


def entities(doc):
    return [(ent.text, ent.label_, ent.kb_id_) for ent in doc.ents]


def piped(lang, **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("enlaza", config=config)
    return nlp


def test_it_needs_no_import_and_no_server(kb_folder):
    is_installed = entry_points(group="spacy_factories", name="enlaza")
    needs(is_installed, "an install of this version of enlaza")
    program = (
        "import spacy, sys; nlp = spacy.blank('es'); assert 'grpc' not in sys.modules;"
        "nlp.add_pipe('enlaza', config={'kb': sys.argv[1]});"
        "print(*(ent.kb_id_ for ent in nlp('Ayer viajó a Madrid.').ents))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, kb_folder]).strip() == b"Q2807"


@pytest.mark.parametrize(
    ("lang", "text", "name"),
    [
        ("en", "😀 They flew to Beijing.", "Beijing"),
        ("es", "Ayer viajó a Pekín.", "Pekín"),
        ("zh", "他住在北京。", "北京"),
        ("xx", "他住在北京。", "北京"),
    ],
)
def test_names_become_entities_with_kb_ids(address, lang, text, name):
    doc = piped(lang, server=address)(text)
    assert (doc.text, entities(doc)) == (text, [(name, "GPE", "Q956")])
    assert doc.ents[0]._.enlaza["label"] == "Beijing"


def test_an_unlinked_name_is_nil_and_other_entities_stay(address):
    nlp = piped("en", server=address)
    patterns = [{"label": "DATE", "pattern": "Monday"}, {"label": "BEAN", "pattern": "Lima"}]
    nlp.add_pipe("entity_ruler", first=True).add_patterns(patterns)
    assert entities(nlp("Ann Lee flew to Lima on Monday.")) == [
        ("Ann Lee", "PER", "NIL"),
        ("Lima", "GPE", "Q2868"),
        ("Monday", "DATE", ""),
    ]


def test_a_failed_document_does_not_end_the_stream(address):
    texts = ["Le président est arrivé hier soir dans la capitale.", "", "They flew to Madrid."]
    failed, empty, good = piped("xx", server=address).pipe(texts, batch_size=2)
    assert "French" in failed._.enlaza_error
    assert (entities(empty), entities(good)) == ([], [("Madrid", "GPE", "Q2807")])


def test_a_used_pipeline_and_its_documents_can_be_stored(address, tmp_path):
    nlp = piped("en", server=address)
    doc = nlp("They flew to Madrid.")
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (read,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    nlp.to_disk(tmp_path)
    for again in read, spacy.load(tmp_path)(doc.text), pickle.loads(pickle.dumps(nlp))(doc.text):
        assert entities(again) == [("Madrid", "GPE", "Q2807")]


def test_a_kb_cannot_go_with_a_server():
    with pytest.raises(ValueError, match="its own KB"):
        piped("en", server="localhost:1", kb="my-kb")
