"""A file's bytes, within stated limits, with what the readers need to know about the request."""

import gzip
import zlib
from dataclasses import dataclass
from pathlib import Path

from vclass.errors import ReadError
from vclass.formats.options import ReadOptions
from vclass.items import Cell, Data, Item

MOST_FILE_BYTES = 2**30
MOST_UNPACKED_BYTES = 2**30
MOST_POINTS = 10_000_000
MOST_PIXELS = 40_000_000
FEWEST_POINTS = 5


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
            if path.stat().st_size > MOST_FILE_BYTES:
                raise ReadError(f"it is larger than the limit of {MOST_FILE_BYTES / 2**30:g} GiB")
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
        name = Path(printable(self.path.name))
        return name.with_suffix("") if name.suffix.lower() == ".gz" else name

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
        return Item(
            object=self.options.object or name or self.name.stem,
            data=data,
            part=part or (name or self.name.stem if self.options.object else ""),
            source=printable(str(self.path.absolute())),
            format=format,
            reading=tuple(reading),
            catalogue=catalogue or {},
        )


def printable(name: str) -> str:
    """File names may hold bytes that are no text."""
    return name.encode(errors="replace").decode()


def _unpack(path: Path) -> bytes:
    with gzip.open(path) as file:
        content = file.read(MOST_UNPACKED_BYTES + 1) if _stated_size(path) <= MOST_UNPACKED_BYTES else None
    if content is None or len(content) > MOST_UNPACKED_BYTES:
        raise ReadError(f"it is truncated, or unpacks to more than the limit of {MOST_UNPACKED_BYTES / 2**30:g} GiB")
    return content


def _stated_size(path: Path) -> int:
    """A whole gzip file ends with its unpacked size."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 4, 0))
        return int.from_bytes(file.read(), "little")
