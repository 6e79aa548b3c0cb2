"""Telling whether a file is named after its object, as `s01/TIC7.csv` is, or its folder is, as with `WD1/lc.csv`."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from vclass.tables.input_file import plain_file_name

# What a file holds or a folder is for, which names no object.
_PLAIN_WORDS = """
lc lcs light curve curves lightcurve lightcurves data phot photometry flux fluxes mag mags measurements output out
result results table timeseries time series final clean cleaned raw reduced detrended corrected binned normalized
normalised diff obs observations target star object source tess kepler ztf gaia atlas asassn galex spoc sap pdcsap
u b v r i g z band filter angle angles sigma phi arg argument resonant plot figure fig image orbit elements aei
downloads desktop documents files new old temp tmp work home users stars targets candidates sample test
"""
_PLAIN = frozenset(_PLAIN_WORDS.split())
_VISIT = re.compile(
    r"(s|sec|sector|q|quarter|c|campaign|n|night|run|visit|epoch|season|day|dr|k|ccd|cam)[ _-]?\d{1,3}"
    r"|(ut|night)?[ _-]?(19|20)\d\d([ _.-]?\d\d){0,2}",
    re.IGNORECASE,
)
_CATALOGUES = "tic|kic|epic|hd|hip|tyc|wd|gd|pg|hs|he|ec|gj|toi|koi|ztf|gaia|sdss|2mass|ogle|star|obj|target|ast|v|j"
_DESIGNATION = re.compile(
    rf"(?i:{_CATALOGUES})[ _-]?(?i:j|dr\d[ _-])?\d.*"
    r"|(?!NGC|IC|M\W?\d)[A-Z]{1,7}[ _+-]?\d.*"
    r"|\d{3,}[A-Z]{0,2}\d*"
    r"|([A-Z]{1,2}|V\d+)[ _-]?[A-Z][A-Za-z]{2}"
)


class FolderNames:
    """For the files of one import. Where the names are clear, the answer does not depend on the other files."""

    def __init__(self, files: Sequence[str]) -> None:
        counts = Counter(hash(os.path.basename(file)) for file in files)
        self._repeated = {name for name, count in counts.items() if count > 1}

    def object_of(self, file: str) -> str:
        """The name of the folder that names this file's object, or empty."""
        name = os.path.basename(file)
        repeated, stem = hash(name) in self._repeated, plain_file_name(name).stem
        plain = _is_plain(stem)
        if not plain and (not repeated or _DESIGNATION.fullmatch(stem)):
            return ""
        folder = _nearest_name(os.path.dirname(os.path.abspath(file)))
        if _DESIGNATION.fullmatch(folder):
            return folder
        # `Vega/lc.csv` names a star, but `Simulations/run1.csv` does not.
        return folder if plain and (repeated or (folder.istitle() and not re.search(r"\d", stem))) else ""


def _is_plain(name: str) -> bool:
    words = re.split(r"[\W_]+", _VISIT.sub(_unless_within_a_word, name).lower())
    return all(not word or word in _PLAIN for word in words)


def _unless_within_a_word(match: re.Match[str]) -> str:
    before, after = match.string[: match.start()][-1:], match.string[match.end() :][:1]
    return match[0] if before.isalnum() or after.isalnum() else " "


@lru_cache(maxsize=16)
def _nearest_name(folder: str) -> str:
    """The folder's name. One that stands for a visit or a kind of data passes on to a designation above it."""
    for level in range(3):
        folder, name = os.path.split(folder)
        name = plain_file_name(f"{name}.folder").stem
        if not _is_plain(name):
            return name if level == 0 or _DESIGNATION.fullmatch(name) else ""
    return ""
