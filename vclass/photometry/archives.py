"""Where to look a star up."""

from urllib.parse import quote

from vclass.core.items import Item
from vclass.core.names import catalogue_name
from vclass.tables.coordinates import place_in


def star_links(item: Item) -> dict[str, str]:
    """Addresses by the archive's name. A position is preferred, since a file's name is often no catalogue's."""
    name = catalogue_name(item.object)
    placed = place_in(item.catalogue)
    target = quote("{:.6f} {:+.6f}".format(*placed) if placed else name, safe="")
    search = f"sim-coo?Radius=30&Radius.unit=arcsec&Coord={target}" if placed else f"sim-id?Ident={target}"
    return {
        "SIMBAD": f"https://simbad.cds.unistra.fr/simbad/{search}",
        "MAST": f"https://mast.stsci.edu/portal/Mashup/Clients/Mast/Portal.html?searchQuery={target}",
    }
