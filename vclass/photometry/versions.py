"""Each version of the peak search, since stored models answer rightly only to the one that they were made with."""

from dataclasses import replace

from vclass.items import LightCurve, once_per_item
from vclass.photometry.artefacts import known_artefacts, within
from vclass.photometry.peaks import PeakSearch, search_in, search_peaks
from vclass.photometry.periodogram import periodogram_in


@once_per_item
def _first_search(curve: LightCurve) -> PeakSearch:
    """All points weigh the same, and artefacts are masked a full resolution wide, whatever their height."""
    found = periodogram_in(curve, None, weigh_points=False)
    artefacts = known_artefacts(curve, found.resolution_uhz)
    return search_in(replace(found, artefacts=artefacts, instrumental=within(artefacts, found.frequency_uhz)))


SEARCHES = {1: _first_search, 2: search_peaks}
