"""The CDS in Strasbourg: cross-matches with Gaia DR3, VSX and SIMBAD, and pictures of the sky."""

import io
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from astropy import units
from astropy.table import Table
from PIL import Image

from vclass.core.items import Array
from vclass.core.progress import Progress
from vclass.services.calls import ServiceError, ask
from vclass.tables.coordinates import Place

MAX_RADIUS_ARCSEC = 180.0
MAX_PLACES = 5000
"""In one request, at the least radius. The service takes 100 MB and returns 2,000,000 rows."""
CONTROL: Place = (291.366304, 42.784359)
"""RR Lyrae, which all three catalogues hold. It ends each request, so that an empty or partial answer shows."""
PICTURE_PIXELS = 400


class Catalogue(NamedTuple):
    title: str
    table: str
    texts: tuple[str, ...]
    numbers: tuple[str, ...] = ()


GAIA = Catalogue(
    "Gaia DR3",
    "vizier:I/355/gaiadr3",
    ("DR3Name",),
    ("RAdeg", "DEdeg", "Plx", "e_Plx", "pmRA", "pmDE", "Gmag", "BP-RP"),
)
VSX = Catalogue("VSX", "vizier:B/vsx/vsx", ("Name", "Type"), ("Period",))
SIMBAD = Catalogue("SIMBAD", "simbad", ("main_id", "main_type"))


def cross_match(
    catalogue: Catalogue, places: Sequence[Place] | Array, radius_arcsec: float, progress: Progress
) -> dict[str, Array]:
    """Every entry within the radius of a place, as columns: the catalogue's, `angDist`, and the place's `number`."""
    radius_arcsec = min(radius_arcsec, MAX_RADIUS_ARCSEC)
    size, parts = int(np.clip(MAX_PLACES * (15 / radius_arcsec) ** 2, min(250, MAX_PLACES), MAX_PLACES)), []
    for start in range(0, len(places), size):
        batch = np.vstack([places[start : start + size], CONTROL])
        part = ask(f"The CDS ({catalogue.title})", partial(_request, catalogue, batch, radius_arcsec), progress)
        parts.append(part | {"number": part["number"] + start})
    names = ("number", "angDist", *catalogue.texts, *catalogue.numbers)
    return {name: np.concatenate([part[name] for part in parts] or [np.zeros(0, int)]) for name in names}


def _request(catalogue: Catalogue, places: Array, radius_arcsec: float) -> dict[str, Array]:
    from astropy.io import votable
    from astroquery.xmatch import XMatchClass

    client = XMatchClass()
    # Its own list of tables would be one more request, whose answer it caches for a week even if that is an error.
    client.get_available_tables = lambda: [own.table.removeprefix("vizier:") for own in (GAIA, VSX)]
    upload = Table({"vclass_number": np.arange(len(places)), "vclass_ra": places[:, 0], "vclass_dec": places[:, 1]})
    response = client.query_async(
        upload,
        catalogue.table,
        radius_arcsec * units.arcsec,
        colRA1="vclass_ra",
        colDec1="vclass_dec",
        colRA2="ra",
        colDec2="dec",
        cache=False,
        selection="all",
        cols1="vclass_number",
        cols2=",".join(catalogue.texts + catalogue.numbers),
    )
    document = votable.parse(io.BytesIO(response.content), verify="ignore")
    for info in (info for info in document.iter_info() if info.name == "QUERY_STATUS" and info.value != "OK"):
        raise ServiceError("answered only in part" if info.value == "OVERFLOW" else "reported an error")
    table = document.get_first_table().to_table(use_names_over_ids=True)
    if missing := {"vclass_number", "angDist", *catalogue.texts, *catalogue.numbers} - set(table.colnames):
        raise ServiceError(f"answered without the column {min(missing)}")
    number = np.asarray(table["vclass_number"], int)
    if len(places) - 1 not in number:
        raise ServiceError("answered only in part" if len(number) else "gave an empty answer")
    own = (number >= 0) & (number < len(places) - 1)
    columns = {
        name: np.ma.filled(np.ma.asarray(table[name]).astype(float), np.nan) for name in ("angDist", *catalogue.numbers)
    }
    columns |= {name: np.ma.filled(np.ma.asarray(table[name]).astype(str), "") for name in catalogue.texts}
    return {name: np.asarray(values)[own] for name, values in (columns | {"number": number}).items()}


def field_picture(place: Place, width_arcsec: float, progress: Progress) -> bytes:
    """A JPEG from the Digitized Sky Survey, with north up and east to the left."""

    def request() -> bytes:
        from astropy.coordinates import Angle, Latitude, Longitude
        from astroquery.hips2fits import hips2fits

        pixels = hips2fits.query(
            hips="CDS/P/DSS2/color",
            width=PICTURE_PIXELS,
            height=PICTURE_PIXELS,
            projection="TAN",
            ra=Longitude(place[0], "deg"),
            dec=Latitude(place[1], "deg"),
            fov=Angle(width_arcsec, "arcsec"),
            format="jpg",
        )
        content = io.BytesIO()
        Image.fromarray(pixels).convert("RGB").resize((PICTURE_PIXELS, PICTURE_PIXELS)).save(
            content, "JPEG", quality=90
        )
        return content.getvalue()

    return ask("The CDS (pictures)", request, progress)
