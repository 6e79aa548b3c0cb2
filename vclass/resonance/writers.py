"""Angles as files of their own, for training sets. They read back with their names."""

import json
from collections.abc import Mapping
from pathlib import Path

from PIL import Image, PngImagePlugin

from vclass.resonance.angles import AngleImage, AngleSeries
from vclass.tables.facts import MARK, write_with_facts


def write_series(series: AngleSeries, path: Path, facts: Mapping[str, object]) -> None:
    write_with_facts(path, {"time_yr": series.time_yr, "angle_deg": series.angle_deg}, facts)


def write_image(image: AngleImage, path: Path, facts: Mapping[str, object]) -> None:
    text = PngImagePlugin.PngInfo()
    text.add_text(MARK, json.dumps({**facts, "angle_range": "-180..180" if image.bottom_deg else "0..360"}))
    Image.fromarray(image.pixels).save(path, pnginfo=text)
