"""English."""

from enlaza.languages.rules import Codes, NameRules, Patterns, Rules, Script

RULES = Rules(
    name="English",
    script=Script.ALPHABET,
    codes=Codes(stanza="en", wikidata=("en", "mul", "en-gb", "en-us"), cldr=("en",)),
    sample="Ann lives in Leeds.",
    names=NameRules(
        titles="mr mrs ms miss dr sir prof sen gov rep gen rev president".split(),
        ranks="jr king queen pope".split(),
        particles="of the and for upon von van der".split(),
        generic_prefixes="the fc nv".split(),
        generic_suffixes=(
            "inc incorporated corp corporation co cos company ltd limited plc llc llp lp pty bhd "
            "ag nv bv se ab spa gmbh group holding holdings fc"
        ).split(),
        abbreviations={
            "assn": "association",
            "bros": "brothers",
            "co": "company",
            "corp": "corporation",
            "dept": "department",
            "ft": "fort",
            "inst": "institute",
            "intl": "international",
            "mt": "mount",
            "natl": "national",
            "st": "saint",
            "univ": "university",
            "us": "unitedstates",
            "uk": "unitedkingdom",
            "and": "",  # So that it matches "&", which folding drops.
        },
    ),
    patterns=Patterns(
        joint=r" (?:of|in) |['’]s ",
        conjunction="and|or",
        definite=r"\b(?:the|this) (?P<modifiers>[\w-]+ ){0,3}",
        indefinite=r"\b(?:an?|another) (?:[\w-]+ ){0,2}",
        complement="of|in|for|at|that|who",
        copula=" is| was",
        article="an?|the",
    ),
    pointer_nouns=(
        "company firm group maker manufacturer giant bank airline agency organization organisation "
        "corporation automaker carmaker club team party country nation city town island"
    ).split(),
    latin_is_english=True,
)
