import io
import json
import os
import struct
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from lyra.errors import InvalidInput
from lyra.library.files import archives, byproducts
from lyra.library.files.reading import read_file
from lyra.library.files.walking import walk
from lyra.library.shapes import File, Skipped

EXPORT = json.dumps([{"id": "c", "current_node": "a", "mapping": {"a": {"message": None}}}])
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2023, 5, 4, 12, 0, 0)), content, method)
    return data.getvalue()


def patched(data, offset, form, value):
    """With one field of the last entry changed."""
    data = bytearray(data)
    struct.pack_into(form, data, data.rindex(b"PK\1\2") + offset, value)
    return bytes(data)


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"a.txt": "a"})


@pytest.fixture
def make(tmp_path):
    def make(files):
        for name, content in files.items():
            path = tmp_path / "given" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "given"

    return make


def seen(path):
    """Each file's category, or why it is skipped."""
    with walk(path) as found:
        pairs = [(f.source, f.folder) if isinstance(f, File) else (f.what, f.reason) for f in found]
    return {Path(source).relative_to(path).as_posix(): about for source, about in pairs}


def test_a_folder_is_sorted_with_categories_and_without_litter(make):
    inner = zipped({"x/a.md": "", "__MACOSX/x/a.md": "", "x/.DS_Store": ""})
    root = make({"z.md": "", "poker/old/a.md": "", ".git/a": "", "work/export": inner, "a.md": ""})
    assert list(seen(root).items()) == [
        ("a.md", None),
        ("poker/old/a.md", "poker"),
        ("work/export/x/a.md", "work"),
        ("z.md", None),
    ]


@posix
def test_links_and_special_files(make):
    root = make({"b/a.md": ""})
    (root / "a").symlink_to(root / "b")
    (root / "b/up").symlink_to(root.parent)
    (root / "self").symlink_to(root / "self")
    os.mkfifo(root / "pipe")
    found = seen(root)
    assert found.pop("self").startswith("it cannot be read")
    back = "it links back to a folder of this import"
    assert found == {"a": back, "b/a.md": "b", "b/up": back, "pipe": "it is not an ordinary file"}


def test_an_unreadable_folder_is_reported(make, monkeypatch):
    root, iterdir = make({"locked/a.md": "", "z.md": ""}), Path.iterdir

    def guarded(path):  # no mode keeps root out
        if path.name == "locked":
            raise PermissionError(13, "Permission denied")
        return iterdir(path)

    monkeypatch.setattr(Path, "iterdir", guarded)
    assert seen(root) == {"locked": "it cannot be read (Permission denied)", "z.md": None}


@pytest.mark.parametrize("packed", [True, False])
def test_byproducts_of_an_export_in_shards(make, packed):
    kept = {"conversations-000.json": EXPORT, "conversations-001.json": EXPORT, "notes.html": ""}
    reasons = {
        "chat.html": byproducts.COPY,
        "user.json": byproducts.RECORDS,
        "export_manifest.json": byproducts.RECORDS,
        "c/audio/a.wav": byproducts.MEDIA,
    }
    files = kept | dict.fromkeys(reasons, "{}")
    path = make({"e.zip": zipped(files)}) / "e.zip" if packed else make(files)
    assert seen(path) == dict.fromkeys(kept) | reasons


def test_chat_html_alone_is_a_page(make):
    assert seen(make({"chat.html": "<p>On chatting"})) == {"chat.html": None}


@pytest.mark.parametrize(
    "files, categories",
    [
        ({"poker/a.md": "", "work/a.json": EXPORT}, ["poker", "work"]),
        ({"logs/a.md": "", "logs/poker/a.md": ""}, [None, "poker"]),
        ({"x/conversations.json": EXPORT, "x/projects/p.json": "{}"}, [None, None]),
        ({"a.zip": zipped({"conversations.json": EXPORT}), "b.zip": nested(1)}, [None, None]),
    ],
)
def test_categories_in_a_zip_given_by_itself(make, files, categories):
    assert list(seen(make({"e.zip": zipped(files)}) / "e.zip").values()) == categories


def test_members_are_read_in_place_with_their_own_dates(make):
    files = {f"{n:02}.zip": zipped({"a.txt": f"text {n}"}) for n in range(20)}
    with walk(make({"upload": zipped(files)}) / "upload", "e.zip") as found:
        assert found[0].source == "e.zip/00.zip/a.txt"
        assert found[0].modified == datetime(2023, 5, 4, 12).astimezone(UTC)
        for n, file in enumerate(found):
            with file.open() as stream:
                assert (stream.read(), stream.seek(5)) == (f"text {n}".encode(), 5)
                assert stream.read() == str(n).encode()


@pytest.mark.parametrize("mark", ["word/document.xml", "META-INF/container.xml"])
def test_documents_that_are_zips_stay_whole(make, mark):
    assert seen(make({"book": zipped({mark: ""})})) == {"book": None}


TWO = zipped({"a.txt": "a" * 99, "b.txt": "b" * 99})
HOSTILE = {
    "declared size": (patched(TWO, 24, "<I", 4_000_000_000), archives.BOMB),
    "inner bomb": (zipped({"in.zip": patched(TWO, 24, "<I", 4_000_000_000)}), archives.BOMB),
    "overlap": (patched(TWO, 42, "<I", 0), archives.OVERLAP),
    "nesting": (nested(5), archives.TOO_DEEP),
    "cut": (TWO[:-30], archives.DAMAGED),
    "encrypted": (patched(nested(1), 8, "<H", 1), archives.ENCRYPTED),
    **{
        n: (zipped({n: ""}), archives.CLIMBS) for n in ("../a", "a/../../b", "/a", "..\\a", "C:\\a")
    },
}


@pytest.mark.parametrize("case", HOSTILE)
def test_a_bad_archive_is_refused_and_the_rest_of_its_folder_read(make, case):
    data, reason = HOSTILE[case]
    root = make({"bad.zip": data, "good.md": ""})
    assert seen(root) == {"bad.zip": reason, "good.md": None}
    with pytest.raises(InvalidInput) as refusal:
        seen(root / "bad.zip")
    assert reason in str(refusal.value)


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_DIRECTORY_BYTES"])
def test_too_many_entries(make, monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 100)
    root = make({"a.zip": zipped({str(n): "" for n in range(101)})})
    assert seen(root) == {"a.zip": archives.TOO_MANY}


def test_a_member_larger_than_it_declares(make):
    data = patched(zipped({"a.txt": "a" * 5_000_000}), 24, "<I", 100_000)
    with walk(make({"a.zip": data})) as [file]:
        assert list(read_file(file, "UTC")) == [Skipped(file.source, archives.FALSE_SIZE)]


def test_a_bad_member_spares_the_others(make):
    files = {"cut.zip": TWO[:-30], "odd.zip": zipped({"a": ""}, zipfile.ZIP_BZIP2), "z.md": ""}
    assert seen(make({"a.zip": zipped(files)}) / "a.zip") == {
        "cut.zip": archives.DAMAGED,
        "odd.zip/a": archives.METHOD,
        "z.md": None,
    }
