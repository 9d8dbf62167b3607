import pytest

from enlaza.document import Language
from enlaza.link.candidates.search import find_candidates
from enlaza.link.profiles import Profiles
from enlaza.link.query import Name, Query
from enlaza.names.similarity import Folded
from support import compiled, entity


@pytest.mark.parametrize("name", ["Þórdís Gylfadóttir", "Ħamrun", "Δελφοί", "Əliyev"])
def test_a_letter_outside_ascii_does_not_make_a_name_chinese(name):
    assert not Folded.of(name).is_han
    assert Folded.of(f"{name} 市").is_han


def test_such_a_name_is_searched_as_other_alphabetic_names_are(tmp_path):
    kb = compiled(tmp_path, [entity("a", "PER", 1, "Sigurður Ingimarsson")])
    misspelt = Query((Name("Sigurður Ingimarson"),), None, Language.EN)
    (found,) = find_candidates(Profiles(kb), misspelt)
    assert (found.profile.entity.id, found.fuzziness.name) == ("a", "MISSPELT")
