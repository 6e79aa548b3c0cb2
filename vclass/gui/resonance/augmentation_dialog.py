"""What augmentation does to an image."""

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QGridLayout, QWidget

from vclass.figures.thumbnails import Thumbnail
from vclass.gui.session import Session
from vclass.gui.widgets.dialog import Dialog
from vclass.gui.widgets.text import text_label
from vclass.gui.widgets.tiles import Tile, tile_image
from vclass.recipes import Recipe
from vclass.resonance.augmentation import augment, ignores_centre
from vclass.resonance.images import angle_image

COPIES = 4
STYLES = {
    "safe": "safe: time reversed, angle mirrored, and shifted cyclically if the classes allow",
    "paper": "paper: time reversed, and shifted by up to 10 % with the edge repeated",
}


class AugmentationDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, recipe: Recipe | None) -> None:
        super().__init__(parent, "Augmentation")
        self.tiles, grid = [Tile() for _ in range(len(STYLES) * (1 + COPIES))], QGridLayout()
        for n, description in enumerate(STYLES.values()):
            grid.addWidget(text_label(description), 2 * n, 0, 1, 1 + COPIES)
        for n, tile in enumerate(self.tiles):
            line, place = divmod(n, 1 + COPIES)
            grid.addWidget(tile, 2 * line + 1, place)
        self.lay_out(text_label("Angle (0…360°) against time."), grid)
        data = (
            session.store.items.load(session.row).data
            if session.row
            else recipe and recipe.sets[0].samples([0])[0].data
        )
        if data:
            ink, rng = angle_image(data), np.random.default_rng(1)  # type: ignore[arg-type]
            copies = np.repeat(ink[None, :, :, None], COPIES, axis=0)
            inks = [
                x
                for style in STYLES
                for x in (ink, *augment(copies, style, ignores_centre(session.columns.task.name), rng)[..., 0])
            ]
            for n, (tile, shown) in enumerate(zip(self.tiles, inks, strict=True)):
                image: QImage = tile_image(Thumbnail(shown, (0, 1), (0, 360)))
                tile.show_tile(image, "changed" if n % (1 + COPIES) else "original")
