"""Where to look a small body up."""

import re
from urllib.parse import quote

from vclass.core.items import Item

_END = r"(?![^\W_])"
# 2015 BZ509, A898 PA or 2040 P-L. "2000 Io" would be a number and a name.
_PROVISIONAL = re.compile(rf"((?:1[89]|20)\d\d|A[89]\d\d)[ _-]?([A-Z]{{2}}\d*|[a-z]{{2}}\d*){_END}")
_SURVEY = re.compile(rf"(\d{{4}})[ _-]?(P-L|T-[123]){_END}", re.IGNORECASE)
# 1P, 73P-B or 2I; then C/2020 F3.
_NUMBERED_COMET = re.compile(rf"0*(\d+)[ _]?([PDI](?:-[A-Z]{{1,2}})?){_END}", re.IGNORECASE)
_COMET = re.compile(rf"([CPDXA])[/ _-]?(\d{{4}})[ _-]?([A-Z]{{1,2}}\d+(?:-[A-Z])?){_END}")
# 433, A433, (433) Eros, 433Eros or 433_clone2, but not 2020 F3.
_NUMBER = re.compile(r"[(A]?0*(\d+)(?:$|\)|[ _-]?[^\W\d_]{3}|[ _-][A-Z][a-z]|[_-]\d+$)")


def small_body_name(name: str) -> str:
    """The designation in an object's name, as JPL writes it. A name in no known form is searched for whole."""
    if found := _PROVISIONAL.match(name) or _SURVEY.match(name):
        return f"{found[1]} {found[2].upper()}"
    if found := _NUMBERED_COMET.match(name):
        return found[1] + found[2].upper()
    if found := _COMET.match(name):
        return f"{found[1]}/{found[2]} {found[3]}"
    if found := _NUMBER.match(name):
        return found[1]
    return name.replace("_", " ")


def small_body_links(item: Item) -> dict[str, str]:
    return {
        "JPL": f"https://ssd.jpl.nasa.gov/tools/sbdb_lookup.html#/?sstr={quote(small_body_name(item.object), safe='')}"
    }
