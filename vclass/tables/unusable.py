"""Naming a file that vclass cannot use for what it is."""

from vclass.core.errors import ReadError

_UNPACK = "archive; unpack it first"
_CONVERT = "which vclass does not read; save the table as CSV, FITS or Parquet"
# The position of a format's signature, the signature, and what to say.
_SIGNATURES = (
    (0, b"PK\x03\x04", f"a zip {_UNPACK}"),
    (257, b"ustar", f"a tar {_UNPACK}"),
    (0, b"BZh", f"a bzip2 {_UNPACK}"),
    (0, b"\xfd7zXZ", f"an xz {_UNPACK}"),
    (0, b"7z\xbc\xaf", f"a 7z {_UNPACK}"),
    (0, b"Rar!", f"a RAR {_UNPACK}"),
    (0, b"\x28\xb5\x2f\xfd", f"a Zstandard {_UNPACK}"),
    (0, b"\x1f\x8b", "a gzip archive; end its name with .gz"),
    (0, b"%PDF", "a PDF document; save a plot as PNG"),
    (0, b"%!PS", "a PostScript document; save a plot as PNG"),
    (0, b"\x89HDF", f"an HDF5 file, {_CONVERT}"),
    (0, b"ARROW1", f"an Arrow or Feather file, {_CONVERT}"),
    (0, b"Obj\x01", f"an Avro file, {_CONVERT}"),
    (0, b"#ASDF", f"an ASDF file, {_CONVERT}"),
    (0, b"MATLAB", f"a MATLAB file, {_CONVERT}"),
    (0, b"\xd0\xcf\x11\xe0", "an .xls workbook or another old Office file; save it as .xlsx or CSV"),
    (0, b"SQLite format 3", "an SQLite database, such as a vclass project"),
    (0, b"\x80\x04\x95", "a pickle, which could run code; save the table as CSV, FITS or Parquet"),
    (0, b"\x80\x05\x95", "a pickle, which could run code; save the table as CSV, FITS or Parquet"),
    (0, b"REBOUND Binary", "a REBOUND archive; save the orbital elements as a table"),
    (0, b"\xff\xfe", "UTF-16 text; save it as UTF-8"),
    (0, b"\xfe\xff", "UTF-16 text; save it as UTF-8"),
    (0, b"<!DOCTYPE html", "a web page, which a failed download often leaves"),
    (0, b"<html", "a web page, which a failed download often leaves"),
)


def refuse_if_not_text(content: bytes) -> None:
    for position, signature, what in _SIGNATURES:
        if content.startswith(signature, position):
            raise ReadError(f"it is {what}")
    head = content[:4096]
    if b"\0" in head:
        if head[1::2].count(0) > 0.45 * len(head):
            raise ReadError("it is UTF-16 text; save it as UTF-8")
        raise ReadError("it is a binary file in a format that vclass does not know")
