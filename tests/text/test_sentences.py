import pytest

from enlaza.document import Language
from enlaza.text.sentences import MAX_SENTENCE, split_sentences, split_windows


@pytest.mark.parametrize(
    ("lang", "sentences"),
    [
        ("en", ["😀 U.S. Sen. Smith went to New\r\nYork. ", "He left."]),
        ("es", ["Viajó a EE. UU. con el Sr. Pérez. ", "¿Volverá?"]),
        ("es", ["Ganó el FC. Barcelona. ", "Perdió el otro."]),
        ("zh", ["他说：“你好。”", "𠮷田在北京。"]),
    ],
)
def test_abbreviations_and_quotes_end_no_sentence(lang, sentences):
    assert [s.text for s in split_sentences("".join(sentences), Language(lang))] == sentences


def test_a_text_with_no_punctuation_is_owned_once_by_overlapping_parts():
    text = "word " * 20_000
    windows = split_windows(text, Language.EN)
    parts = [part for window in windows for part in window]
    assert len(windows) > 30
    assert [at for part in parts for at in part.owns] == list(range(len(text)))
    assert max(len(part.text) for part in parts) <= MAX_SENTENCE
    assert all(part.start < part.owns.start for part in parts[1:])
