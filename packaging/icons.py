"""Draw the installers' icons from the window's own."""

from pathlib import Path

from PIL import ImageQt
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

ROOT = Path(__file__).resolve().parents[1]
reader = QImageReader(str(ROOT / "vclass/gui/shell/icon.svg"))
reader.setScaledSize(QSize(1024, 1024))
icon = ImageQt.fromqimage(reader.read())
for size in (32, 64, 128, 256):
    icon.resize((size, size)).save(ROOT / f"resources/icons/vclass-{size}.png")
for suffix in ("ico", "icns"):
    icon.save(ROOT / f"resources/icons/vclass.{suffix}")
