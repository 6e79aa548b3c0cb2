"""The edits of a plot: `angle_range`, which is `0..360` or `-180..180`."""

from collections.abc import Sequence
from dataclasses import replace

from vclass.resonance.angles import AngleImage
from vclass.resonance.options import AngleOptions
from vclass.resonance.readers.image import angle_axis
from vclass.sciences.protocol import Edits
from vclass.tables.options import ReadOptions


def edited_image(image: AngleImage, edits: Edits) -> AngleImage:
    if "angle_range" not in edits:
        return image
    return replace(image, bottom_deg=angle_axis(edits["angle_range"])[0])


def edited_image_notes(notes: Sequence[str], edits: Edits) -> Sequence[str]:
    if "angle_range" not in edits:
        return notes
    return [*(note for note in notes if not note.startswith("angle axis")), angle_axis(edits["angle_range"])[1]]


def image_edits_in(options: ReadOptions) -> Edits:
    stated = options.as_type(AngleOptions).angle_range
    return {"angle_range": stated} if stated else {}
