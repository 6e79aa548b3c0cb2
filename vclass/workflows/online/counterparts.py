"""What Gaia, VSX and SIMBAD hold at some places on the sky, as catalogue values."""

from collections import defaultdict

import numpy as np

from vclass.core.items import Array, Cell
from vclass.core.progress import Progress
from vclass.services.calls import plain_text
from vclass.services.cds import GAIA, SIMBAD, VSX, cross_match
from vclass.tables.coordinates import moved, nearest_on_track, offsets_arcsec, rivals_of_nearest
from vclass.workflows.items.catalogues import RADIUS_ARCSEC

VSX_ARCSEC = 5.0
"""Many of its positions come from surveys with large pixels."""
SEARCH_ARCSEC = (15.0, 60.0)
"""How far Gaia is searched at first, and then for a star that may have moved further."""
GAIA_EPOCH, CATALOGUE_EPOCH = 2016.0, 2000.0
YEARS_FROM_GAIA = (-25.0, 15.0)
"""A file's position may be of any epoch from that of Hipparcos on."""
MIN_PARALLAX_SNR = 5.0
APERTURE_SIGMAS = 3.0


def counterparts(places: Array, blur_arcsec: float, progress: Progress) -> list[dict[str, Cell]]:
    """`blur_arcsec` is the σ of the Gaussian by which a neighbour's light counts in the instrument's aperture."""
    radius = max(APERTURE_SIGMAS * blur_arcsec, SEARCH_ARCSEC[0])
    found = _from_gaia(places, radius, blur_arcsec, progress)
    if radius < SEARCH_ARCSEC[1] and (unmatched := [n for n, (cells, _) in enumerate(found) if not cells]):
        for n, own in zip(
            unmatched, _from_gaia(places[unmatched], SEARCH_ARCSEC[1], blur_arcsec, progress), strict=True
        ):
            found[n] = own
    values, at_2000 = [cells for cells, _ in found], np.array([place for _, place in found])

    variables = cross_match(VSX, at_2000, radius, progress)
    for n, rows in _by_place(variables).items():
        if variables["angDist"][rows[0]] <= VSX_ARCSEC:
            columns = {"vsx_name": "Name", "vsx_type": "Type", "vsx_period_d": "Period"}
            values[n] |= _cells(variables, rows.pop(0), columns)
        if rows:
            values[n]["vsx_neighbour"] = _variable_in_words(variables, rows[0])
    objects = cross_match(SIMBAD, at_2000, RADIUS_ARCSEC, progress)
    for n, rows in _by_place(objects).items():
        # A star's planets stand at its place.
        row = next((row for row in rows if not objects["main_type"][row].startswith("Planet")), rows[0])
        values[n] |= _cells(objects, row, {"simbad_name": "main_id", "simbad_type": "main_type"})
    return values


def _by_place(table: dict[str, Array]) -> dict[int, list[int]]:
    """The rows of each, the nearest first."""
    rows = defaultdict(list)
    for row in np.argsort(table["angDist"], kind="stable").tolist():
        rows[int(table["number"][row])].append(row)
    return rows


def _cells(table: dict[str, Array], row: int, columns: dict[str, str]) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    for name, value in ((name, table[column][row]) for name, column in columns.items()):
        if isinstance(value, str):
            cells |= {name: text} if (text := plain_text(value)) else {}
        elif np.isfinite(value):
            cells[name] = float(f"{value:.7g}" if name != "vsx_period_d" else value)  # the others are single precision
    return cells


def _variable_in_words(table: dict[str, Array], row: int) -> str:
    period_d = table["Period"][row]
    facts = ", ".join(filter(None, [plain_text(table["Type"][row]), f"{period_d:.6g} d" if period_d > 0 else ""]))
    return f"{plain_text(table['Name'][row])}{facts and f' ({facts})'} at {table['angDist'][row]:.0f}″"


def _from_gaia(
    places: Array, radius_arcsec: float, blur_arcsec: float, progress: Progress
) -> list[tuple[dict[str, Cell], Array]]:
    """For each place its values, and where its star stood in 2000, which is the epoch of VSX and SIMBAD."""
    stars = cross_match(GAIA, places, radius_arcsec, progress)
    positions, motions = (np.array([stars[name] for name in names]) for names in (("RAdeg", "DEdeg"), ("pmRA", "pmDE")))
    offsets, motions = offsets_arcsec(places[stars["number"]].T, positions), np.nan_to_num(motions) / 1000
    apart = nearest_on_track(offsets, motions, YEARS_FROM_GAIA)
    at_2000 = moved(positions, motions * (CATALOGUE_EPOCH - GAIA_EPOCH))
    found: list[tuple[dict[str, Cell], Array]] = [({}, place) for place in places]
    for n, rows in _by_place(stars).items():
        near = rivals_of_nearest({row: apart[row] for row in rows if apart[row] <= RADIUS_ARCSEC})
        if len(near) > 1:
            found[n] = {"gaia_rivals": len(near)}, places[n]
        elif near:
            others = [row for row in rows if row != near[0] and np.isfinite(stars["Gmag"][row])]
            found[n] = (
                _star(stars, near[0]) | _neighbour(stars, offsets, near[0], others, blur_arcsec),
                at_2000[:, near[0]],
            )
    return found


def _star(stars: dict[str, Array], row: int) -> dict[str, Cell]:
    columns = {"gaia_name": "DR3Name", "gaia_g_mag": "Gmag", "gaia_bp_rp": "BP-RP", "gaia_parallax_mas": "Plx"}
    cells = _cells(stars, row, columns | {"gaia_pmra_mas_yr": "pmRA", "gaia_pmdec_mas_yr": "pmDE"})
    if (parallax := stars["Plx"][row]) > MIN_PARALLAX_SNR * stars["e_Plx"][row] > 0 and "gaia_g_mag" in cells:
        cells["gaia_absolute_g_mag"] = round(float(stars["Gmag"][row] + 5 * np.log10(parallax / 100)), 3)
    return cells


def _neighbour(
    stars: dict[str, Array], offsets: Array, row: int, others: list[int], blur_arcsec: float
) -> dict[str, Cell]:
    """The one that puts most light into the aperture, with that light as a share of the star's."""
    apart = np.hypot(*(offsets[:, others] - offsets[:, [row]]))
    ratios = 10 ** (0.4 * (stars["Gmag"][row] - stars["Gmag"][others])) * np.exp(-0.5 * (apart / blur_arcsec) ** 2)
    ratios = np.where(apart <= APERTURE_SIGMAS * blur_arcsec, np.nan_to_num(ratios), 0)
    if not ratios.any():
        return {}
    n = int(ratios.argmax())
    cells = _cells(stars, others[n], {"neighbour_name": "DR3Name", "neighbour_g_mag": "Gmag"})
    return cells | {"neighbour_arcsec": round(float(apart[n]), 1), "neighbour_ratio": float(f"{ratios[n]:.3g}")}
