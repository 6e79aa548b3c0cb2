"""Plots of resonant arguments, as image files."""

import io
import re
import warnings

import numpy as np
from PIL import Image, ImageOps

from vclass.core.errors import ReadError
from vclass.core.items import Item
from vclass.resonance.angles import AngleImage
from vclass.resonance.axis_range import axis_note, parse_range
from vclass.resonance.options import AngleOptions
from vclass.tables.facts import MARK, parse_facts
from vclass.tables.input_file import MAX_PIXELS, InputFile

SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"RIFF")
FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "WEBP", "BMP")
MAX_SIDE = 1600
"""Larger plots are kept at reduced size: models see 100 pixels, and screens not many more than this."""


def recognises(file: InputFile) -> bool:
    return file.content.startswith(SIGNATURES) or file.name.suffix.lower() in (".png", ".jpg", ".jpeg", ".bmp")


def read(file: InputFile) -> list[Item]:
    too_large = ReadError(f"the image has more than the limit of {MAX_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(file.content), formats=FORMATS) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise too_large
            format, size = str(opened.format).lower(), opened.size
            facts = parse_facts(opened.info.get(MARK, ""))
            ImageOps.exif_transpose(opened, in_place=True)
            image = _opaque(opened)
            pixels = np.asarray(image if max(size) <= MAX_SIDE else image.reduce(-(-max(size) // MAX_SIDE)))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError) as error:
        raise ReadError("the image is truncated or damaged") from error
    if min(size) < 16:
        raise ReadError(f"the image is too small to be a plot: {size[0]}×{size[1]} pixels")
    if pixels.ndim == 3 and all(np.array_equal(pixels[..., 0], pixels[..., n]) for n in (1, 2)):
        pixels = np.ascontiguousarray(pixels[..., 0])
    if (pixels == pixels[0, 0]).all():
        raise ReadError("the image is blank")
    options = file.options.as_type(AngleOptions)
    stated = options.angle_range or facts.get("angle_range", "")
    bottom_deg, top_deg = parse_range(stated) if stated else (0.0, None)
    reading = [f"{size[0]}×{size[1]} pixels", axis_note(stated)]
    numbered = re.fullmatch(r"fig_res_0*(\d+)", file.name.stem)
    data = AngleImage(pixels, bottom_deg, top_deg, int(options.panel or facts.get("panel", "0")))
    return [
        file.item(data, format, reading, facts.get("object", numbered[1] if numbered else ""), facts.get("part", ""))
    ]


def _opaque(image: Image.Image) -> Image.Image:
    """Grey or RGB, on a white page, or on a black one if all the ink is light."""
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image if image.mode == "L" else image.convert("RGB")
    image = image.convert("RGBA")
    if image.getchannel("A").getextrema() == (255, 255):
        return image.convert("RGB")
    colours = np.asarray(image)
    solid = colours[..., 3] > 127
    light_ink = solid.any() and solid.mean() < 0.5 and colours[solid][:, :3].mean(axis=1).min() > 160
    return Image.alpha_composite(Image.new("RGBA", image.size, "black" if light_ink else "white"), image).convert("RGB")
