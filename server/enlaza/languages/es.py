"""Spanish."""

from enlaza.languages.rules import Codes, NameRules, Nationalities, Patterns, Rules, Script

RULES = Rules(
    name="Spanish",
    script=Script.ALPHABET,
    codes=Codes(
        stanza="es", wikidata=("es", "mul"), cldr=("es",), gettext=("es",), apertium="spa-eng"
    ),
    sample="Ana vive en Lima.",
    names=NameRules(
        titles="sr sra don dona presidente".split(),
        ranks="rey reina papa".split(),
        particles="de del el la las los y para".split(),
        surnames=2,
        generic_prefixes="el la los las cf grupo".split(),
        generic_suffixes="sa sl cf".split(),
        abbreviations={"sta": "santa", "eeuu": "estadosunidos"},
    ),
    patterns=Patterns(
        joint=" (?:de|del|en) ",
        conjunction="y|e|o",
        definite=r"\b(?:el|la|del|al|est[ae]|dich[ao]) (?P<modifiers>[\w-]+ ){0,3}",
        indefinite=r"\b(?:una?|otr[ao]) (?:[\w-]+ ){0,2}",
        complement="de|del|en|que",
        copula=" es| fue",
        article="una?|el|la",
    ),
    pointer_nouns=(
        "empresa compania firma grupo fabricante gigante banco entidad agencia organizacion equipo "
        "partido pais nacion ciudad isla"
    ).split(),
    nationalities=Nationalities(
        full_name="{body} de {country}",
        endings=(
            "",
            *"o a es esa ano ana iano iana eno ena ino ina ense iense i io ia ol ola".split(),
        ),
        irregular_stems={
            "GB": "britanic",
            "US": "estadounid norteameric",
            "RU": "rus",
            "PT": "portugu",
            "GR": "grieg",
            "TR": "turc",
            "BE": "belg",
            "NL": "holand neerland",
            "PL": "polac",
            "MA": "marroqu",
            "IQ": "iraqu",
            "EG": "egipci",
            "VE": "venezol",
            "EC": "ecuator",
            "GT": "guatemaltec",
            "HN": "hondur",
            "SV": "salvador",
            "CU": "cuban",
            "SY": "siri",
            "IN": "indi",
        },
    ),
    stanza_has_one_place_type=True,
)
