"""The broad field of a person's occupation, from a document or from a description."""

import regex

from enlaza.names.keys import simplified

_FIELDS = {
    "learned": r"\w+(?:ologist|ologo|ologa|ólogo|óloga)|(?:bio)?chemist|physicist|scientist"
    r"|mathematician|astronomer|engineer|surgeon|physician|dentist|pharmacist|nurse|accountant"
    r"|historian|economist|químic[oa]|físic[oa]|científic[oa]|matemátic[oa]|ingenier[oa]"
    r"|médic[oa]|cirujan[oa]|enfermer[oa]|[化理数科物]学家|工程师|医生|护士",
    "manual": r"plumber|electrician|farmer|baker|butcher|carpenter|mechanic|firefighter"
    r"|fontaner[oa]|electricista|agricultora?|panader[oa]|bomber[oa]|农民|厨师",
    "sport": r"athlete|footballer|(?:basket|foot|base)ball|tennis|hockey|cricketer|golfer|boxer"
    r"|cyclist|swimmer|sprinter|striker|goalkeeper|quarterback|futbolista|baloncestista|tenista"
    r"|ciclista|atleta|运动员|球员",
    "stage": r"singer|musician|rapper|guitarist|actor|actress|comedian|cantante|actriz|歌手|演员",
}
_FIELD = regex.compile(
    "(?i)(?<![a-z])(?:"
    + "|".join(f"(?P<{f}>{words})" for f, words in _FIELDS.items())
    + ")(?![a-z])"
)
_BEFORE_A_NAME = regex.compile(r"(?: player)?,? ?")
# Politicians have all been something else first.
_POLITICS = regex.compile(r"(?i)politic|polític|president|minist|chancellor|senator|governor|政治")
_REACH = 30


def stated_field(text: str, start: int) -> str | None:
    """The field of the occupation that stands right before a name."""
    before = simplified(text[max(start - _REACH, 0) : start])
    found = (m for m in _FIELD.finditer(before) if _BEFORE_A_NAME.fullmatch(before, m.end()))
    return next((match.lastgroup for match in found), None)


def contradicts(field: str, description: str) -> bool:
    """Whether a description gives occupations, and none in this field."""
    fields = {match.lastgroup for match in _FIELD.finditer(simplified(description))}
    return bool(fields) and field not in fields and not _POLITICS.search(description)
