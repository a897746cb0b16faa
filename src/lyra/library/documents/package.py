"""The zip of XML files that an EPUB or a DOCX is, read within limits."""

import io
import zipfile
import zlib
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from lyra.errors import InvalidInput

MAX_UNPACKED = 100_000_000  # bytes, of the parts that are read; pictures are not
MAX_RATIO, ANY_RATIO_BYTES = 200, 1_000_000
MAX_DEPTH, MAX_ELEMENTS = 200, 3_000_000
DAMAGED = "it is damaged"
ENTITIES = "it defines XML entities, which can expand without end"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)


class Package:
    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS:
            raise InvalidInput(DAMAGED) from None
        self._parts = {part.filename.lower(): part for part in self._zip.infolist()}
        self._room = min(MAX_UNPACKED, ANY_RATIO_BYTES + MAX_RATIO * len(data))

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def read(self, name: str) -> bytes:
        part = self._parts.get(name.lower())
        # Both formats allow only these methods, and Python unpacks the others without a limit.
        if not part or part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InvalidInput(DAMAGED)
        if part.flag_bits & 1:
            raise InvalidInput("it is encrypted")
        self._room -= part.file_size
        if self._room < 0:
            raise InvalidInput("it unpacks to too much, as a zip bomb does")
        try:
            with self._zip.open(part) as stream:
                return stream.read(part.file_size)
        except _ZIP_ERRORS:
            raise InvalidInput(DAMAGED) from None

    def xml(self, name: str) -> Element:
        """Tags and attributes have their local names, without a namespace."""
        tree, parser = _Tree(), expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
        parser.CharacterDataHandler = tree.builder.data
        parser.EntityDeclHandler = _refuse_entities
        try:
            parser.Parse(self.read(name).lstrip(), True)
        except (expat.ExpatError, ValueError, LookupError):
            raise InvalidInput(DAMAGED) from None
        return tree.builder.close()


class _Tree:
    def __init__(self) -> None:
        self.builder = TreeBuilder()
        self._depth = self._count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._count += 1
        if self._depth > MAX_DEPTH or self._count > MAX_ELEMENTS:
            raise InvalidInput("its XML is too large or nested too deeply")
        self.builder.start(_local(tag), {_local(k): value for k, value in attributes.items()})

    def end(self, tag: str) -> None:
        self._depth -= 1
        self.builder.end(_local(tag))


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _refuse_entities(*_: object) -> None:
    raise InvalidInput(ENTITIES)
