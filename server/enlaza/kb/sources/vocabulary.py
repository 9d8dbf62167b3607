"""A record's type, category and countries, from the words of whoever wrote the file."""

from functools import lru_cache

import regex
from msgspec.structs import replace

from enlaza.categories import Category
from enlaza.document import EntityType
from enlaza.kb.countries import country_code
from enlaza.kb.entity import TYPES, Entity
from enlaza.names.keys import name_key


def _by_key(words: dict[str, str]) -> dict[str, str]:
    return {name_key(word): ours for ours, listed in words.items() for word in listed.split(",")}


_TYPES = _by_key({str(type_): type_ for type_ in TYPES if type_}) | _by_key(
    {
        "PER": "person, people, individual, human, natural person, persona, persona física, "
        "employee, employees, contact, contacts, staff, staff member, personnel, worker, "
        "colleague, student, patient, author, individuo, empleado, empleada, contacto, "
        "trabajador, trabajadora, 人, 人物, 个人, 人名, 自然人, 员工, 职员, 联系人",
        "ORG": "organization, organisation, company, companies, entity, legal entity, business, "
        "firm, corporation, institution, bank, organización, empresa, compañía, entidad, sociedad, "
        "institución, organismo, banco, persona jurídica, persona moral, "
        "组织, 机构, 公司, 企业, 实体, 法人, 银行",
        "LOC": "location, place, lugar, ubicación, 地点, 地名",
        "FAC": "facility, instalación, 设施",
        "OTHER": "vessel, aircraft, product, event, otro, buque, producto, 其他, 产品",
    }
)
_CATEGORIES = _by_key({category.value: category.value for category in Category}) | _by_key(
    {
        "politician": "político, política, 政治人物",
        "executive": "directivo, directiva, empresario, empresaria, 高管",
        "athlete": "deportista, 运动员",
        "company": "empresa, compañía, 公司, 企业",
        "media": "newspaper, broadcaster, medio, 媒体",
        "team": "club, equipo, 球队",
        "party": "political party, partido, 政党",
        "government": "agency, ministry, public body, gobierno, ministerio, 政府",
        "university": "college, school, universidad, escuela, 大学, 学校",
        "nonprofit": "NGO, charity, foundation, ONG, fundación",
        "country": "país, 国家",
        "province": "state, county, district, provincia, estado, 省",
        "city": "town, village, municipality, ciudad, pueblo, municipio, 城市",
        "water": "river, lake, sea, río, lago, 河流",
        "landform": "mountain, island, montaña, isla",
        "building": "hotel, stadium, edificio, 建筑",
        "transport": "airport, port, station, aeropuerto, puerto, 机场",
    }
)
_QID_ADDRESS = regex.compile(r"(?i)(?:https?://(?:www\.)?wikidata\.org/\w+/)?Q(\d+)")


def in_our_words(entity: Entity) -> tuple[Entity, dict[str, str]]:
    """What is not one of our values stays as an attribute. Also returns the unknown words."""
    if entity.type in TYPES and not (entity.category or entity.countries or entity.same_as):
        return entity, {}
    type_, category = _kind(entity.type or "", entity.category or "")
    read = [(written, _countries(written)) for written in entity.countries]
    left = {
        "type": "" if _kind(entity.type or "", "")[0] else entity.type,
        "category": "" if _category(entity.category or "", type_) else entity.category,
        "country": "|".join(written for written, codes in read if not codes),
    }
    entity = replace(
        entity,
        type=type_,
        category=category and category.value,
        countries=[*dict.fromkeys(code for _, codes in read for code in codes)],
        same_as=[f"Q{q[1]}" if (q := _QID_ADDRESS.fullmatch(i)) else i for i in entity.same_as],
        attributes={name: value for name, value in left.items() if value} | entity.attributes,
    )
    unknown = {"type": None if type_ else left["type"], "country": left["country"]}
    return entity, {field: word for field, word in unknown.items() if word}


@lru_cache(1_000)
def _kind(type_word: str, category_word: str) -> tuple[str | None, Category | None]:
    """A type such as "University" gives the category too, and a category gives its type."""
    type_ = _TYPES.get(name_key(type_word))
    implied = None if type_ else _category(type_word, None)
    type_ = type_ or (implied and implied.type)
    category = _category(category_word, type_) or implied
    return type_ or (category and category.type), category


def _category(word: str, type_: str | None) -> Category | None:
    """A person whose category is "media" works there, and is no newspaper."""
    if not (name := _CATEGORIES.get(name_key(word))):
        return None
    category, person = Category(name), EntityType.PER
    return category if not type_ or (category.type == person) == (type_ == person) else None


@lru_cache(1_000)
def _countries(written: str) -> tuple[str, ...]:
    """A name may hold a comma ("Korea, Republic of"), and so may a list."""
    if code := country_code(written):
        return (code,)
    codes = [*map(country_code, regex.split("[,，/]", written))]
    return tuple(filter(None, codes)) if all(codes) else ()
