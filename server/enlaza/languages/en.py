"""English."""

from enlaza.languages.rules import Codes, NameRules, Nationalities, Patterns, Rules, Script

_NATIONALITIES = """
AD=Andorran AE=Emirati AF=Afghan AG=Antiguan AL=Albanian AM=Armenian AO=Angolan
AR=Argentine,Argentinian AT=Austrian AU=Australian AZ=Azerbaijani,Azeri BA=Bosnian BB=Barbadian
BD=Bangladeshi BE=Belgian BF=Burkinabe BG=Bulgarian BH=Bahraini BI=Burundian BJ=Beninese BN=Bruneian
BO=Bolivian BR=Brazilian BS=Bahamian BT=Bhutanese BW=Botswanan BY=Belarusian BZ=Belizean CA=Canadian
CD=Congolese CF=Central_African CH=Swiss CI=Ivorian CL=Chilean CM=Cameroonian CN=Chinese
CO=Colombian CR=Costa_Rican CU=Cuban CV=Cape_Verdean CY=Cypriot CZ=Czech DE=German DJ=Djiboutian
DK=Danish DO=Dominican DZ=Algerian EC=Ecuadorian,Ecuadorean EE=Estonian EG=Egyptian ER=Eritrean
ES=Spanish ET=Ethiopian FI=Finnish FJ=Fijian FM=Micronesian FR=French GA=Gabonese
GB=British,English,Scottish,Welsh GD=Grenadian GE=Georgian GH=Ghanaian GL=Greenlandic GM=Gambian
GN=Guinean GQ=Equatoguinean GR=Greek GT=Guatemalan GW=Bissau_Guinean GY=Guyanese HK=Hongkonger
HN=Honduran HR=Croatian HT=Haitian HU=Hungarian ID=Indonesian IE=Irish IL=Israeli IN=Indian IQ=Iraqi
IR=Iranian IS=Icelandic IT=Italian JM=Jamaican JO=Jordanian JP=Japanese KE=Kenyan KG=Kyrgyz
KH=Cambodian KM=Comorian KP=North_Korean KR=South_Korean,Korean KW=Kuwaiti KZ=Kazakh,Kazakhstani
LA=Laotian,Lao LB=Lebanese LC=Saint_Lucian LK=Sri_Lankan LR=Liberian LS=Basotho LT=Lithuanian
LU=Luxembourgish LV=Latvian LY=Libyan MA=Moroccan MC=Monegasque MD=Moldovan ME=Montenegrin
MG=Malagasy MH=Marshallese MK=Macedonian ML=Malian MM=Burmese MN=Mongolian MR=Mauritanian MT=Maltese
MU=Mauritian MV=Maldivian MW=Malawian MX=Mexican MY=Malaysian MZ=Mozambican NA=Namibian NE=Nigerien
NG=Nigerian NI=Nicaraguan NL=Dutch NO=Norwegian NP=Nepalese,Nepali NR=Nauruan NZ=New_Zealander
OM=Omani PA=Panamanian PE=Peruvian PG=Papua_New_Guinean PH=Philippine,Filipino PK=Pakistani
PL=Polish PR=Puerto_Rican PS=Palestinian PT=Portuguese PW=Palauan PY=Paraguayan QA=Qatari
RO=Romanian RS=Serbian RU=Russian,Soviet RW=Rwandan SA=Saudi,Saudi_Arabian SC=Seychellois
SD=Sudanese SE=Swedish SG=Singaporean SI=Slovenian,Slovene SK=Slovak,Slovakian SL=Sierra_Leonean
SM=Sammarinese SN=Senegalese SO=Somali,Somalian SR=Surinamese SS=South_Sudanese SV=Salvadoran
SY=Syrian SZ=Swazi TD=Chadian TG=Togolese TH=Thai TJ=Tajik TL=Timorese TM=Turkmen TN=Tunisian
TO=Tongan TR=Turkish TT=Trinidadian TV=Tuvaluan TW=Taiwanese TZ=Tanzanian UA=Ukrainian UG=Ugandan
US=American UY=Uruguayan UZ=Uzbek VE=Venezuelan VN=Vietnamese VU=Vanuatuan WS=Samoan
XK=Kosovar,Kosovan YE=Yemeni ZA=South_African ZM=Zambian ZW=Zimbabwean
"""

RULES = Rules(
    name="English",
    script=Script.ALPHABET,
    body_words=(
        "academy administration agency airport army assembly association authority bank board "
        "cabinet chamber church college commission committee company congress council court "
        "department embassy federation force forces foundation government guard hospital house "
        "institute league military ministry navy office parliament party police prosecutors "
        "school senate service union university air appeals armed central city civil coast "
        "constitutional county defence defense education election electoral federal finance "
        "foreign affairs general health high interior justice local municipal national regional "
        "representatives security state supreme"
    ).split(),
    codes=Codes(stanza="en", wikidata=("en", "mul", "en-gb", "en-us"), cldr=("en",)),
    sample="Ann lives in Leeds.",
    names=NameRules(
        titles="mr mrs ms miss dr sir prof sen gov rep gen rev president".split(),
        ranks="jr king queen pope".split(),
        particles="of the and for upon von van der".split(),
        nicknames=(
            "al=albert,alan,alfred alex=alexander,alexandra andy=andrew ben=benjamin "
            "bernie=bernard beth=elizabeth bill=william billy=william bob=robert bobby=robert "
            "cathy=catherine charlie=charles chris=christopher,christine chuck=charles "
            "dan=daniel danny=daniel dave=david dick=richard doug=douglas ed=edward,edmund "
            "fred=frederick greg=gregory jack=john jeff=jeffrey jen=jennifer jim=james "
            "jimmy=james joe=joseph jon=jonathan josh=joshua kate=katherine,catherine "
            "ken=kenneth larry=lawrence liz=elizabeth maggie=margaret matt=matthew mike=michael "
            "nick=nicholas pat=patrick,patricia pete=peter phil=philip ray=raymond rick=richard "
            "rob=robert ron=ronald sam=samuel,samantha steve=steven,stephen sue=susan "
            "ted=edward,theodore tim=timothy tom=thomas tony=anthony will=william "
        ).split(),
        titles_by_gender=("mr sir".split(), "mrs ms miss".split()),
        divisions=(
            "province region oblast krai governorate state prefecture department voivodeship"
        ).split(),
        generic_prefixes="the fc nv".split(),
        generic_suffixes=(
            "inc incorporated corp corporation co cos company ltd limited plc llc llp lp pty bhd "
            "ag nv bv se ab spa gmbh group holding holdings fc"
        ).split(),
        spellings={
            "centre": "center",
            "defence": "defense",
            "harbour": "harbor",
            "labour": "labor",
            "organisation": "organization",
            "programme": "program",
            "theatre": "theater",
        },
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
    collective_nouns=(
        "people men women children crowd audience public police staff family couple crew jury mob"
    ).split(),
    nationalities=Nationalities(_NATIONALITIES),
    latin_is_english=True,
)
