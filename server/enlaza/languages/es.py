"""Spanish."""

from enlaza.languages.rules import Codes, NameRules, Nationalities, Patterns, Rules, Script

_NATIONALITIES = """
AD=andorrano AE=emiratí AF=afgano AG=antiguano AL=albanés AM=armenio AO=angoleño AR=argentino
AT=austriaco AU=australiano AZ=azerbaiyano,azerí BA=bosnio BB=barbadense BD=bangladesí BE=belga
BF=burkinés BG=búlgaro BH=bareiní BI=burundés BJ=beninés BN=bruneano BO=boliviano BR=brasileño
BS=bahameño BT=butanés BW=botsuano BY=bielorruso BZ=beliceño CA=canadiense CD=congoleño
CF=centroafricano CH=suizo CI=marfileño CL=chileno CM=camerunés CN=chino CO=colombiano
CR=costarricense CU=cubano CV=caboverdiano CY=chipriota CZ=checo DE=alemán DJ=yibutiano DK=danés
DO=dominicano DZ=argelino EC=ecuatoriano EE=estonio EG=egipcio ER=eritreo ES=español ET=etíope
FI=finlandés FJ=fiyiano FM=micronesio FR=francés GA=gabonés GB=británico,inglés,escocés,galés
GD=granadense GE=georgiano GH=ghanés GL=groenlandés GM=gambiano GN=guineano GQ=ecuatoguineano
GR=griego GT=guatemalteco GW=bisauguineano GY=guyanés HK=hongkonés HN=hondureño HR=croata
HT=haitiano HU=húngaro ID=indonesio IE=irlandés IL=israelí IN=indio IQ=iraquí IR=iraní IS=islandés
IT=italiano JM=jamaicano JO=jordano JP=japonés,nipón KE=keniano KG=kirguís KH=camboyano KM=comorense
KP=norcoreano KR=surcoreano,coreano KW=kuwaití KZ=kazajo LA=laosiano LB=libanés LC=santalucense
LK=esrilanqués,ceilanés LR=liberiano LS=lesotense LT=lituano LU=luxemburgués LV=letón LY=libio
MA=marroquí MC=monegasco MD=moldavo ME=montenegrino MG=malgache MH=marshalés MK=macedonio
ML=maliense MM=birmano MN=mongol MR=mauritano MT=maltés MU=mauriciano MV=maldivo MW=malauí
MX=mexicano MY=malasio MZ=mozambiqueño NA=namibio NE=nigerino NG=nigeriano NI=nicaragüense
NL=neerlandés,holandés NO=noruego NP=nepalí NR=nauruano NZ=neozelandés OM=omaní PA=panameño
PE=peruano PG=papú PH=filipino PK=pakistaní,paquistaní PL=polaco PR=puertorriqueño PS=palestino
PT=portugués PW=palauano PY=paraguayo QA=catarí,qatarí RO=rumano RS=serbio RU=ruso,soviético
RW=ruandés SA=saudí,saudita SC=seychellense SD=sudanés SE=sueco SG=singapurense SI=esloveno
SK=eslovaco SL=sierraleonés SM=sanmarinense SN=senegalés SO=somalí SR=surinamés SS=sursudanés
SV=salvadoreño SY=sirio SZ=suazi TD=chadiano TG=togolés TH=tailandés TJ=tayiko TL=timorense
TM=turcomano TN=tunecino TO=tongano TR=turco TT=trinitense TV=tuvaluano TW=taiwanés TZ=tanzano
UA=ucraniano,ucranio UG=ugandés US=estadounidense,norteamericano UY=uruguayo UZ=uzbeko VE=venezolano
VN=vietnamita VU=vanuatuense WS=samoano XK=kosovar YE=yemení ZA=sudafricano ZM=zambiano
ZW=zimbabuense
"""

RULES = Rules(
    name="Spanish",
    script=Script.ALPHABET,
    body_words=(
        "academia administracion aeropuerto agencia alcaldia armada asamblea asociacion audiencia "
        "autoridad ayuntamiento banco camara cancilleria comision comite congreso consejo corte "
        "delegacion departamento diputacion ejecutivo ejercito embajada federacion fiscalia "
        "fuerza fuerzas fundacion gabinete gobierno guardia hospital instituto junta juzgado liga "
        "marina ministerio oficina parlamento partido policia presidencia secretaria senado "
        "servicio tribunal union universidad aerea armadas asuntos central civil constitucional "
        "defensa diputados economia educacion electoral estado exteriores federal general "
        "hacienda interior justicia local municipal nacional provincial regional relaciones "
        "representantes salud sanidad seguridad superior suprema supremo"
    ).split(),
    codes=Codes(
        stanza="es", wikidata=("es", "mul"), cldr=("es",), gettext=("es",), apertium="spa-eng"
    ),
    sample="Ana vive en Lima.",
    names=NameRules(
        titles="sr sra presidente".split(),
        ranks="don dona rey reina papa".split(),
        nicknames=(
            "chema=jose concha=concepcion curro=francisco javi=javier lola=dolores "
            "lupe=guadalupe manolo=manuel memo=guillermo nacho=ignacio paco=francisco "
            "pancho=francisco pepa=josefa pepe=jose quique=enrique rafa=rafael tono=antonio "
        ).split(),
        titles_by_gender=("sr senor".split(), "sra srta senora senorita".split()),
        divisions="provincia region oblast gobernacion estado prefectura departamento".split(),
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
    sentence_openers=(
        "Ahora Allí Anoche Anteanoche Anteayer Antes Aquí Ayer Después Entonces Hoy Jamás Luego "
        "Mañana Nunca Pronto Quizá Quizás Siempre Tampoco Temprano Todavía"
    ).split(),
    pointer_nouns=(
        "empresa compania firma grupo fabricante gigante banco entidad agencia organizacion equipo "
        "partido pais nacion ciudad isla"
    ).split(),
    collective_nouns="gente multitud publico aficion familia pareja personal tripulacion".split(),
    nationalities=Nationalities(
        _NATIONALITIES, endings=("", "s", "a", "as", "es"), full_name="{body} de {country}"
    ),
    sports={
        "futbol": "football soccer",
        "baloncesto": "basketball",
        "voleibol": "volleyball",
        "balonmano": "handball",
        "beisbol": "baseball",
        "criquet": "cricket",
        "hielo": "ice",
        "femenino": "women",
        "femenina": "women",
    },
    stanza_has_one_place_type=True,
)
