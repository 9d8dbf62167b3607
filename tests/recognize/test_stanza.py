"""A real stanza pipeline, on tiny models that memorise three sentences."""

import json
import shutil

import pytest
from stanza.models import ner_tagger, tokenizer

from enlaza_client import Client, Document, Span
from support import served

SENTENCES = [
    "Ann/B-PERSON Lee/E-PERSON left the/B-ORG United/I-ORG Nations/E-ORG Monday/S-DATE .",
    "Ana/S-PER vive en Lima/S-LOC .",
    "他 访 问 台/B-GPE 湾/E-GPE 。",
]
TAGGED = [[(*word.split("/"), "O")[:2] for word in sentence.split()] for sentence in SENTENCES]
LANGUAGES = ("en", "es", "zh-hans")


def arguments(*flags, **options):
    return [
        *flags,
        *(str(part) for name, value in options.items() for part in (f"--{name}", value)),
    ]


def train_tokenizer(folder):
    """A character's label is 1 where a token ends, 2 where a sentence does, and else 0."""
    texts, labels = [], []
    for sentence in TAGGED * 10:
        space = " " if sentence[0][0].isascii() else ""
        texts.append(space.join(word for word, _ in sentence))
        marks = ("0" * len(space)).join("1".zfill(len(word)) for word, _ in sentence)
        labels.append(marks[:-1] + "2")
    (folder / "text").write_text("\n\n".join(texts), encoding="utf-8")
    (folder / "labels").write_text("\n\n".join(labels))
    (folder / "mwt.json").write_text("[]")
    files = {"txt_file": folder / "text", "label_file": folder / "labels"}
    tokenizer.main(
        arguments(
            **files,
            **{f"dev_{name}": path for name, path in files.items()},
            mwt_json_file=folder / "mwt.json",
            lang="en",
            shorthand="en_tiny",
            save_dir=folder,
            save_name=folder / "tokenize.pt",
            steps=150,
            eval_steps=1_000,
            batch_size=8,
            max_seqlen=60,
            hidden_dim=24,
            lr0=0.02,
            dropout=0,
            unit_dropout=0,
        )
    )


def train_tagger(folder):
    sentences = [[{"text": word, "ner": tag} for word, tag in sentence] for sentence in TAGGED]
    (folder / "ner.json").write_text(json.dumps(sentences * 4))
    ner_tagger.main(
        arguments(
            "--no_pretrain",
            train_file=folder / "ner.json",
            eval_file=folder / "ner.json",
            shorthand="en_tiny",
            save_dir=folder,
            save_name="ner.pt",
            max_steps=80,
            eval_interval=40,
            optim="adam",
            lr=0.02,
            hidden_dim=16,
            char_hidden_dim=16,
            char_emb_dim=16,
            word_emb_dim=16,
            dropout=0,
        )
    )


@pytest.fixture(scope="module")
def stanza_client(tmp_path_factory, kb_folder):
    cache, work = tmp_path_factory.mktemp("cache"), tmp_path_factory.mktemp("stanza")
    train_tokenizer(work)
    train_tagger(work)
    for lang in LANGUAGES:
        for processor in ("tokenize", "ner"):
            (folder := cache / "stanza" / lang / processor).mkdir(parents=True)
            shutil.copyfile(work / f"{processor}.pt", folder / "tiny.pt")
    entry = {
        "tokenize": {"tiny": {}},
        "ner": {"tiny": {}},
        "packages": {"default": {"tokenize": "tiny", "ner": "tiny"}},
    }
    (cache / "stanza/resources.json").write_text(json.dumps(dict.fromkeys(LANGUAGES, entry)))
    options = "--recognizer", "stanza", "--cache", cache, "--kb", kb_folder
    with served(*options) as (_, address), Client(address) as client:
        yield client


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "en",
            "Ann Lee left the United Nations Monday .",
            [("Ann Lee", "PER", None), ("United Nations", "ORG", "Q1065")],
        ),
        ("es", "\n\nAna vive en Lima .", [("Ana", "PER", None), ("Lima", "GPE", "Q2868")]),
        ("zh", "他訪問臺灣。", [("臺灣", "GPE", "Q865")]),
    ],
)
def test_its_tags_become_ours_and_are_linked(stanza_client, lang, text, expected):
    (result,) = stanza_client.link([Document("d", text, lang)])
    assert [(text[m.start : m.end], m.type, m.kb_id) for m in result.mentions] == expected


def test_a_given_span_takes_the_type_of_what_it_overlaps(stanza_client):
    spans = [Span(4, 7), Span(8, 12)]
    (result,) = stanza_client.link(
        [Document("d", "Ann Lee left the United Nations .", "en", spans)]
    )
    assert [(m.text, m.type) for m in result.mentions] == [("Lee", "PER"), ("left", None)]


def test_the_server_says_that_it_runs_stanza(stanza_client):
    assert stanza_client.info().models[0].name == "stanza"
