"""MAST in Baltimore: the positions of named stars, and the light curves of TESS, K2 and Kepler."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vclass.core.progress import Progress
from vclass.services.calls import ServiceError, ask, plain_text
from vclass.tables.coordinates import Place, offsets_arcsec

NAMES_PER_REQUEST = 30
PIPELINES = {"SPOC": "TESS", "Kepler": "Kepler", "K2": "K2", "TESS-SPOC": "TESS", "QLP": "TESS"}
"""With their missions. At one cadence, the earlier is preferred."""
TARGET_ARCSEC = 8.0
"""How far a mission's position of a target may lie from the resolver's. Their epochs differ."""
FITS_BLOCK = 2880
_FILE_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,150}lc\.fits")


class Product(NamedTuple):
    uri: str
    file_name: str
    size: int
    mission: str
    segment: str
    """Its sector, campaign or quarter."""
    cadence_s: float
    pipeline: str


def resolve(names: Sequence[str], progress: Progress) -> dict[str, Place]:
    """The positions of those that the TIC, the KIC, the EPIC, SIMBAD or NED knows."""
    places: dict[str, Place] = {}
    for start in range(0, len(names), NAMES_PER_REQUEST):
        batch = list(names[start : start + NAMES_PER_REQUEST])
        places |= ask("MAST's name resolver", partial(_resolved, batch), progress)
    return places


def _resolved(names: list[str]) -> dict[str, Place]:
    from astroquery.exceptions import ResolverError
    from astroquery.mast.utils import resolve_object

    try:
        found = resolve_object(names)
    except ResolverError:
        return {}
    pairs = found.items() if isinstance(found, dict) else [(names[0], found)]
    return {name: (float(place.ra.deg), float(place.dec.deg)) for name, place in pairs}


def light_curves(name: str, place: Place, progress: Progress) -> list[Product]:
    """Of each sector, campaign and quarter, the files at the shortest cadence."""
    products = ask("MAST", partial(_products, name, place), progress)

    def rank(product: Product) -> tuple[float, int]:
        return round(product.cadence_s), list(PIPELINES).index(product.pipeline)

    best: dict[tuple[str, str], tuple[float, int]] = {}
    for product in sorted(products, key=rank):
        best.setdefault((product.mission, product.segment), rank(product))
    return list({own.file_name: own for own in products if rank(own) == best[own.mission, own.segment]}.values())


def _products(name: str, place: Place) -> list[Product]:
    from astropy import units
    from astropy.coordinates import SkyCoord
    from astroquery.mast import ObservationsClass

    client = ObservationsClass()
    found = client.query_criteria(
        coordinates=SkyCoord(*place, unit="deg"),
        radius=TARGET_ARCSEC * units.arcsec,
        dataproduct_type="timeseries",
        provenance_name=list(PIPELINES),
    )
    observations = {str(row["obsid"]): row for row in _of_target(name, place, found)}
    products = []
    for row in client.get_product_list(list(observations)) if observations else ():
        parent = observations.get(str(row["parent_obsid" if "parent_obsid" in row.colnames else "obsID"]))
        # A name that could be a path is no light curve's.
        if parent is not None and _FILE_NAME.fullmatch(str(row["productFilename"])):
            pipeline, quarter = str(parent["provenance_name"]), re.search(r"\bQ(\d+)", str(row["description"]))
            segment = quarter[1] if quarter and pipeline == "Kepler" else plain_text(parent["sequence_number"])
            size, cadence_s = int(np.ma.filled(row["size"], 0)), float(parent["t_exptime"])
            file = str(row["dataURI"]), str(row["productFilename"]), size
            products.append(Product(*file, PIPELINES[pipeline], segment, cadence_s, pipeline))
    return products


def _of_target(name: str, place: Place, observations: Any) -> list[Any]:
    """In each mission, those of the target with this number if the name has one, and else of the nearest."""
    kept = []
    for mission, catalogue in (("TESS", "TIC"), ("Kepler", "KIC"), ("K2", "EPIC")):
        rows = [row for row in observations if PIPELINES.get(str(row["provenance_name"])) == mission]
        numbers = [re.sub(r"^\D*0*", "", str(row["target_name"])) for row in rows]
        apart = [float(np.hypot(*offsets_arcsec(place, (row["s_ra"], row["s_dec"])))) for row in rows]
        near = [number for arcsec, number in sorted(zip(apart, numbers, strict=True)) if arcsec < TARGET_ARCSEC]
        wanted = [name.split()[-1]] if name.startswith(f"{catalogue} ") else near[:1]
        kept += [row for row, number in zip(rows, numbers, strict=True) if number in wanted]
    return kept


def download(product: Product, path: Path, progress: Progress) -> None:
    """The file gets its name only once it is whole."""
    draft = path.with_name(f".{path.name}.part")

    def request() -> None:
        from astroquery.mast import ObservationsClass

        client = ObservationsClass()
        client.disable_cloud_dataset()  # else, with boto3 installed, it asks Amazon
        status, fault, _ = client.download_file(product.uri, local_path=draft, cache=False, verbose=False)
        if status != "COMPLETE":
            raise ServiceError(f"did not give {product.file_name} ({plain_text(fault).partition(' for url')[0]})")
        with draft.open("rb") as file:
            if file.read(6) != b"SIMPLE" or draft.stat().st_size % FITS_BLOCK:
                raise ServiceError(f"gave no whole FITS file for {product.file_name}")

    draft.write_bytes(b"")  # a folder that cannot be written is no fault of the service
    try:
        ask("MAST", request, progress)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
