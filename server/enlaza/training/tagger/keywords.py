"""Telling an entity's category from the words of its English title or description."""

import regex

from enlaza.categories import CATEGORIES, Category

_WORDS = {
    Category.POLITICIAN: "politician|president|minister|senator|governor|mayor"
    "|diplomat|judge|states(?:wo)?man|chancellor|congress(?:wo)?man|political leader|justice",
    Category.ROYAL: "king|queen|prince|princess|emperor|empress|monarch|sultan|duke|duchess|emir",
    Category.SOLDIER: "general|admiral|military|army officer|naval officer|soldier|militant"
    "|warlord",
    Category.CLERIC: "pope|(?:arch)?bishop|cardinal|priest|cleric|rabbi|imam|monk|patriarch"
    "|prelate",
    Category.EXECUTIVE: r"business(?:wo)?man|business \w+|entrepreneur|investor|banker|ceo"
    "|industrialist|billionaire",
    Category.ATHLETE: "player|footballer|athlete|cricketer|golfer|boxer|cyclist|swimmer|coach"
    "|driver|wrestler|skier|skater|sprinter|runner|gymnast|football manager|racer|martial artist",
    Category.MUSICIAN: "singer|musician|rapper|composer|guitarist|pianist|songwriter|conductor|dj",
    Category.ACTOR: "actor|actress|film director|filmmaker|comedian|presenter|television|film",
    Category.WRITER: "writer|author|novelist|poet|journalist|playwright|essayist|critic",
    Category.ARTIST: "painter|sculptor|artist|architect|photographer|designer|cartoonist",
    Category.SCIENTIST: r"\w*(?:ologist|chemist|physicist)|scientist|mathematician|astronomer"
    "|economist|historian|philosopher|engineer|inventor|physician|linguist",
    Category.ACTIVIST: "activist|dissident|campaigner|whistleblower",
    Category.GOVERNMENT: "ministry|department|(?<!news )agency|police|central bank|reserve bank"
    "|bureau|administration|authority|government|cabinet|(?<!european )commission|office",
    Category.MEDIA: "newspaper|magazine|news|television|radio|broadcaster|broadcasting|tv|daily",
    Category.COMPANY: "company|corporation|inc|ltd|manufacturer|airlines?|airways|bank|retailer"
    "|conglomerate|brand|firm|chain|holdings|motors|automaker|developer|record label|business",
    Category.TEAM: "club|team|fc|cf|franchise",
    Category.LEAGUE: r"(?:sports?|\w+ball|hockey|soccer) (?:league|federation|association)"
    r"(?!.*\b(?:team|club|franchise|fc)\b)"
    "|governing body|olympic committee",
    Category.PARTY: "party|political (?:alliance|coalition)",
    Category.LEGISLATURE: "parliament|legislature|senate|assembly|house of|chamber of deputies"
    "|(?:upper|lower) house|city council|legislative",
    Category.COURT: "court|tribunal",
    Category.MILITARY: "army|navy|forces?|military|militant|militia|brigades?|regiment|battalion"
    "|armed|paramilitary|guerrilla|terrorist|fleet|corps|guard|command",
    Category.INTERNATIONAL: "intergovernmental|united nations|international organi[sz]ation",
    Category.UNIVERSITY: "university|college|school|institute|academy",
    Category.NONPROFIT: "non-?profit|non-governmental|charity|foundation|trade union|church"
    "|society",
    Category.BAND: "band|duo|orchestra|(?:musical|girl|rock|pop|vocal) group",
    Category.CITY: "city|town|village|capital|municipality|commune|neighbou?rhood|suburb"
    "|settlement",
    Category.PROVINCE: "province|(?<!sovereign )state|county|district|oblast|prefecture|region"
    "|department|governorate|krai|canton|regency|territory|autonomous|division",
    Category.COUNTRY: "country|sovereign state",
    Category.WATER: "river|lake|sea|ocean|strait|gulf|bay|channel|reservoir|creek|waterfall",
    Category.LANDFORM: "mountains?|mount|islands?|desert|park|volcano|peninsula|valley|forest|cape"
    "|archipelago|glacier|hills?|plateau|beach|reef|shoal|range",
    Category.REGION: "region|continent|area|africa|asia|europe|america",
    Category.TRANSPORT: "airport|bridge|(?<!power )station|road|highway|street|railway|line|port"
    "|tunnel|canal|motorway|avenue|metro|crossing|pipeline|interstate|route|expressway",
    Category.BUILDING: "building|stadium|arena|tower|palace|castle|church|cathedral|temple|mosque"
    "|museum|dam|plant|base|prison|hospital|hotel|cent(?:er|re)|hall|theat(?:er|re)|power station"
    "|skyscraper|camp|mall|mine|refinery|house|school",
}
_BY_TYPE = {
    type_: regex.compile(
        r"(?i)\b(?:"
        + "|".join(f"(?P<{one}>{words})" for one, words in _WORDS.items() if one.type == type_)
        + r")\b"
    )
    for type_ in {category.type for category in CATEGORIES}
}


def category_by_keyword(type_: str | None, title: str, description: str = "") -> Category | None:
    """By the first keyword. A person's title is not read, since King and Pope are surnames."""
    pattern = _BY_TYPE.get(type_ or "")
    found = pattern and pattern.search(description if type_ == "PER" else f"{description}; {title}")
    return Category(found.lastgroup) if found and found.lastgroup else None
