"""A file's bytes, within stated limits, with what the readers need to know about the request."""

import gzip
import unicodedata
import zlib
from dataclasses import dataclass
from pathlib import Path

from vclass.core.errors import ReadError
from vclass.core.items import Cell, Data, Item
from vclass.tables.options import ReadOptions

MAX_FILE_BYTES = 2**30
MAX_UNPACKED_BYTES = 2**30
MAX_ITEM_POINTS = 10_000_000
MAX_PIXELS = 40_000_000
MIN_ITEM_POINTS = 5


@dataclass(frozen=True)
class InputFile:
    path: Path
    content: bytes
    options: ReadOptions
    kinds: tuple[str, ...] = ()
    """The kinds of item that the task takes, which settle what a bare table is."""

    @classmethod
    def open(cls, path: Path, options: ReadOptions = ReadOptions(), kinds: tuple[str, ...] = ()) -> "InputFile":
        try:
            if path.exists() and not path.is_file():
                raise ReadError("it is not an ordinary file")
            if path.stat().st_size > MAX_FILE_BYTES:
                raise ReadError(f"it is larger than the limit of {MAX_FILE_BYTES / 2**30:g} GiB")
            content = _unpack(path) if path.suffix.lower() == ".gz" else path.read_bytes()
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ReadError(f"the gzip file is truncated or damaged ({error})") from error
        except OSError as error:
            raise ReadError((error.strerror or str(error)).lower()) from error
        if not content or content.isspace():
            raise ReadError("the file is empty")
        return cls(path, content, options, kinds)

    @property
    def name(self) -> Path:
        """The file's name without `.gz`."""
        return plain_file_name(self.path.name)

    def sibling(self, path: Path) -> "InputFile":
        try:
            return InputFile.open(path, self.options, self.kinds)
        except ReadError as error:
            raise ReadError(f"{path.name}, which belongs to it, cannot be read: {error}") from error

    def item(
        self,
        data: Data,
        format: str,
        reading: list[str],
        name: str = "",
        part: str = "",
        catalogue: dict[str, Cell] | None = None,
    ) -> Item:
        name = unicodedata.normalize("NFC", name or self.name.stem)
        return Item(
            object=unicodedata.normalize("NFC", self.options.object) or name,
            data=data,
            part=part or (name if self.options.object else ""),
            source=printable(str(self.path.absolute())),
            format=format,
            reading=tuple(reading),
            catalogue=catalogue or {},
        )


def decode(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ReadError(f"it is not UTF-8 text (line {line}); save it as UTF-8") from error


def text_lines(content: bytes) -> list[str]:
    """Unlike `splitlines`, this leaves a form feed or another rare separator within its line."""
    return decode(content).replace("\r\n", "\n").replace("\r", "\n").split("\n")


def plain_file_name(name: str) -> Path:
    """Without `.gz`, and in the composed Unicode form, which macOS does not keep."""
    plain = Path(unicodedata.normalize("NFC", printable(name)))
    return plain.with_suffix("") if plain.suffix.lower() == ".gz" else plain


def printable(name: str) -> str:
    """File names may hold bytes that are no text. They are escaped, so that different names stay different."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _unpack(path: Path) -> bytes:
    with gzip.open(path) as file:
        content = file.read(MAX_UNPACKED_BYTES + 1) if _stated_size(path) <= MAX_UNPACKED_BYTES else None
    if content is None or len(content) > MAX_UNPACKED_BYTES:
        raise ReadError(f"it is truncated, or unpacks to more than the limit of {MAX_UNPACKED_BYTES / 2**30:g} GiB")
    return content


def _stated_size(path: Path) -> int:
    """A whole gzip file ends with its unpacked size."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 4, 0))
        return int.from_bytes(file.read(), "little")
