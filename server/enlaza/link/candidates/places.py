"""The candidates for a place that is written with its region: "Paris, Texas"."""

from enlaza.coreference.addresses import Address
from enlaza.document import PLACES
from enlaza.kb.index import Match
from enlaza.kb.names import LISTED, Source
from enlaza.link.profiles import Profiles
from enlaza.names.keys import name_key


def places_at(profiles: Profiles, address: Address) -> list[Match]:
    """What the KB has under the whole address, or else the two places that a link joins."""

    def named(name: str, sources: int) -> dict[Match, set[int]]:
        return {
            match: {*profile.outlinks.tolist()}
            for match in profiles.lookup(name_key(name))
            if match.sources & sources and (profile := profiles.of(match.ref))
            if profile.entity.type in PLACES
        }

    whole = named(f"{address.town} {address.region}", LISTED)
    if whole and not address.means_region:
        return [*whole]
    towns, regions = whole or named(address.town, Source.LABEL), named(address.region, Source.LABEL)
    pairs = [(town, region) for town in towns for region in regions if region.ref in towns[town]]
    pairs = pairs or [  # A gazetteer may only say that the two are in one country.
        (town, region)
        for town in towns
        for region, links in regions.items()
        if len(links) == 1 and links <= towns[town]
    ]
    if address.means_region:
        return [*dict.fromkeys(region for _, region in pairs)]
    # A town with no links at all may be in the region too.
    within = {town for town, _ in pairs}
    return [town for town in towns if within and (town in within or not towns[town])]
