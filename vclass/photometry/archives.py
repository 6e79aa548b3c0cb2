"""Where to look a star up."""

import re
from urllib.parse import quote

from vclass.core.items import Item

_CATALOGUE_NAME = re.compile(r"(TIC|KIC|EPIC)[ _]?0*(\d+)", re.IGNORECASE)


def star_links(item: Item) -> dict[str, str]:
    """Addresses by the archive's name. A position is preferred, since a file's name is often no catalogue's."""
    known = _CATALOGUE_NAME.match(item.object)
    name = f"{known[1].upper()} {known[2]}" if known else item.object.replace("_", " ")
    cells = {key.lower().removesuffix("_deg"): value for key, value in item.catalogue.items()}
    placed = all(isinstance(cells.get(key), int | float) for key in ("ra", "dec"))
    target = quote(f"{cells['ra']:.6f} {cells['dec']:+.6f}" if placed else name, safe="")
    search = f"sim-coo?Radius=30&Radius.unit=arcsec&Coord={target}" if placed else f"sim-id?Ident={target}"
    return {
        "SIMBAD": f"https://simbad.cds.unistra.fr/simbad/{search}",
        "MAST": f"https://mast.stsci.edu/portal/Mashup/Clients/Mast/Portal.html?searchQuery={target}",
    }
