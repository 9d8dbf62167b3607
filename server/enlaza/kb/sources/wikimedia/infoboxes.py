"""An article's type, from the name of its infobox."""

import re
from functools import lru_cache

from enlaza.names.script import has_han

_INFOBOX = re.compile(
    r"\{\{\s*(?:[Ii]nfobox|(?P<spanish>[Ff]icha de))[ _]*(?P<after>[^|{}<\n]*)"
    r"|\{\{(?P<before>[^|{}\n]{1,20})(?:[Ii]nfobox|信息框|資訊框)"
)
_SEARCHED = 3_000
_WORDS = {
    "OTHER": "album|álbum|song|canción|single|sencillo|film|película|book|libro|season|temporada"
    "|game|juego|videojuego|episode|election|elección|conflict|conflicto|character|personaje|event"
    "|evento|language|idioma|award|premio|software|television|ship|aircraft|tournament|torneo"
    "|legislation|ley|treaty|court case|match|championship|symbol|programa",
    "PER": "person|sportsperson|persona|officeholder|biography|player|royalty|scientist|writer"
    "|philosopher|leader|autoridad|deportista|futbolista|actor|noble|escritor|científico|cricketer"
    "|artist|artista|人物|官员|艺人|藝人",
    # A musician who is one person has a year of birth, which is read first.
    "ORG": "company|organization|organisation|organización|organismo|university|universidad"
    "|school|school district|club|team|equipo|party|partido|empresa|agency|airline|newspaper"
    "|magazine|website|sitio web|military unit|national military|legislature|court|league"
    "|musical artist|artista musical|broadcast|broadcaster|broadcasting network|radio station"
    "|television station|television channel|tv channel|cadena de televisión|estación de radio"
    "|emisora|公司|大学|大學|组织|組織|电视台|電視台",
    "GPE": "settlement|country|país|city|state|province|county|district|municipality|township"
    "|village|subdivision|political division|place|commune|town|localidad|entidad subnacional"
    "|estado|prefecture|行政区|行政區|聚居地|城市|国家|國家",
    "FAC": "building|edificio|airport|aeropuerto|station|estación|venue|stadium|estadio|bridge"
    "|puente|road|museum|museo|church|templo|nrhp|factory|nuclear reactor|dam|port"
    "|机场|機場|车站|車站|建筑|建築",
    "LOC": "river|río|mountain|montaña|island|isla|lake|lago|body of water|cuerpo de agua|continent"
    "|protected area|河流|湖泊|岛屿|島嶼",
}
_TYPE_OF = {word: type_ for type_, words in _WORDS.items() for word in words.split("|")}
# Chinese has no spaces, so its words may stand anywhere.
_WORD = re.compile(
    "|".join(
        word if has_han(word) else rf"\b{word}(?=s?\b)"
        for word in sorted(_TYPE_OF, key=len, reverse=True)
    )
)


def infobox_type(text: str) -> str | None:
    if not (found := _INFOBOX.search(text, 0, _SEARCHED)):
        return None
    return _type_of(found["after"] or found["before"] or "", bool(found["spanish"]))


@lru_cache(4_096)
def _type_of(name: str, is_head_first: bool) -> str | None:
    """The head noun decides: the last in "football club season", the first in Spanish."""
    words = _WORD.findall(name.replace("_", " ").lower())
    return _TYPE_OF[words[0 if is_head_first else -1]] if words else None
