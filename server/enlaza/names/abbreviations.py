"""The short forms of US states and Canadian provinces, as news writes them after a town."""

_STATES = dict(
    pair.split("=")
    for pair in (
        "Ala=Alabama,Ariz=Arizona,Ark=Arkansas,Calif=California,Colo=Colorado,"
        "Conn=Connecticut,Del=Delaware,Fla=Florida,Ga=Georgia,Ill=Illinois,Ind=Indiana,"
        "Kan=Kansas,Ky=Kentucky,La=Louisiana,Md=Maryland,Mass=Massachusetts,Mich=Michigan,"
        "Minn=Minnesota,Miss=Mississippi,Mo=Missouri,Mont=Montana,Neb=Nebraska,Nev=Nevada,"
        "N.H=New Hampshire,N.J=New Jersey,N.M=New Mexico,N.Y=New York,N.C=North Carolina,"
        "N.D=North Dakota,Okla=Oklahoma,Ore=Oregon,Pa=Pennsylvania,R.I=Rhode Island,"
        "S.C=South Carolina,S.D=South Dakota,Tenn=Tennessee,Tex=Texas,Vt=Vermont,Va=Virginia,"
        "Wash=Washington,W.Va=West Virginia,Wis=Wisconsin,Wyo=Wyoming,"
        "Alta=Alberta,B.C=British Columbia,N.B=New Brunswick,Nfld=Newfoundland,N.S=Nova Scotia,"
        "Ont=Ontario,P.E.I=Prince Edward Island,Que=Quebec,Sask=Saskatchewan"
    ).split(",")
)


def state_abbreviated_as(name: str) -> str | None:
    """It takes a full stop: "La." and "W. Va" are states, and "La" is not."""
    return _STATES.get(name.replace(" ", "").removesuffix(".")) if "." in name else None
