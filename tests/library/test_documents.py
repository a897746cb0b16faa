"""Reading documents."""

import io
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from lyra.errors import InvalidInput
from lyra.language.text.slices import SLICE_CHARS
from lyra.library.documents import read_document
from lyra.library.shapes import File
from lyra.llm.embedders import minilm
from lyra.llm.embedders.protocol import Passage

LAUGHS = '<!DOCTYPE a [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]><a>&b;</a>'
PICTURE = "q 500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def read(data, name="file"):
    data = data.encode() if isinstance(data, str) else data
    modified = datetime(2024, 1, 1, tzinfo=UTC)
    return read_document(File(f"/in/{name}", None, modified, len(data), lambda: io.BytesIO(data)))


def parts(document):
    return [(passage.place, passage.text) for passage in document.passages]


def lines(*texts):
    return "BT /F 12 Tf 14 TL 50 700 Td " + " ".join(f"({text}) '" for text in texts) + " ET"


def pdf(*pages, trailer=""):
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Title(Boiler manual)>>",
    ]
    for page in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            f"<</Length {len(page)}>>stream\n{page}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Info 3 0 R{trailer}>>\n%%EOF".encode()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def encryption(name):
    return {"META-INF/encryption.xml": f'<e><enc:CipherReference URI="{name}"/></e>'}


BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
    "b/book.opf": """<package><metadata><dc:title>Tides</dc:title></metadata><manifest>
        <item id="c" href="c.html"/><item id="b" href="a%20b.html"/><item id="a" href="z.html"/>
        <item id="toc" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>
        <spine><itemref idref="a"/><itemref idref="b"/><itemref idref="c"/></spine></package>""",
    "b/toc.ncx": """<ncx><navPoint><navLabel><text>Ebb</text></navLabel>
        <content src="z.html#top"/></navPoint></ncx>""",
    "b/z.html": "<html><head><title/></head><body><p>The sea left.</p></body></html>",
    "b/a b.html": "<h2>Flood</h2><p>It came back.</p>",
    "b/c.html": "<p>And stayed.</p>",
}
REPORT = {
    "docProps/core.xml": "<cp:core><dc:title>Report</dc:title></cp:core>",
    "word/styles.xml": '<s><w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style></s>',
    "word/footnotes.xml": "<n><w:p><w:r><w:t>Before tax.</w:t></w:r></w:p></n>",
    "word/document.xml": """<w:document><w:body>
        <w:p><w:pPr><w:pStyle w:val="Titre1"/></w:pPr><w:r><w:t>Costs</w:t></w:r></w:p>
        <w:p><w:r><w:t>They </w:t></w:r><w:moveFrom><w:r><w:t>rose</w:t></w:r></w:moveFrom>
        <w:ins><w:r><w:t>fe</w:t></w:r><w:r><w:t>ll.</w:t></w:r></w:ins></w:p>
        <w:tbl><w:tr><w:tc><w:p><w:r><w:t>Rent</w:t></w:r></w:p></w:tc>
        <w:tc><w:p><w:r><w:t>900</w:t></w:r></w:p></w:tc></w:tr></w:tbl></w:body></w:document>""",
}
MANUAL = pdf(lines("Keep the pres-", "sure low and", "steady."), "", lines("Bleed it."))


def test_a_pdf_gives_pages_also_from_many_threads():
    with ThreadPoolExecutor(8) as pool:
        for document in pool.map(read, [MANUAL] * 40):
            assert document.title == "Boiler manual"
            assert parts(document) == [
                ("page 1", "Keep the pressure low and steady."),
                ("page 3", "Bleed it."),
            ]


def test_a_title_of_nuls_gives_way_to_the_name():
    blank = MANUAL.replace(b"Boiler manual", b"\0" * 13)
    assert read(blank, "boiler.pdf").title == "boiler"


def test_an_epub_gives_chapters_in_reading_order():
    document = read(zipped(BOOK | encryption("b/font.otf")), "misnamed.txt")
    assert document.title == "Tides"
    assert parts(document) == [
        ("Ebb", "The sea left."),
        ("Flood", "Flood\n\nIt came back."),
        ("Flood", "And stayed."),
    ]


def test_a_docx_gives_headings_tables_and_notes():
    document = read(zipped(REPORT))
    assert document.title == "Report"
    assert parts(document) == [
        ("Costs", "Costs\n\nThey fell.\n\nRent | 900"),
        ("footnotes", "Before tax."),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_markdown_however_it_is_saved(encoding, end):
    text = "# Café\n## C#\nIt’s fine.\n```\n# no heading\n```\n\nMenu\n----\nCrème brûlée.\n"
    document = read(text.replace("\n", end).encode(encoding), "a.md")
    assert document.title == "Café"
    assert parts(document) == [
        ("C#", "Café\n\nC#\n\nIt’s fine.\n```\n# no heading\n```"),
        ("Menu", "Menu\n\nCrème brûlée."),
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Мы решили, что база данных останется на старом сервере до весны.", "cp1251"),
        ("私たちは春までデータベースを古いサーバーに残すことに決めました。", "shift_jis"),
        ("我们决定在春天之前把数据库留在旧的服务器上，然后再搬到新的地方。", "gbk"),
        ("Die Größe der Tür ändert sich für 5 € nicht.", "cp1252"),
        ("Zoë paid £5.", "cp1252"),
    ],
)
def test_text_in_older_encodings(text, encoding):
    assert parts(read(text.encode(encoding), "a.txt")) == [(None, text)]


def test_a_terminals_colours_are_dropped():
    assert parts(read("\x1b[32mAll well\x1b[0m", "run.log")) == [(None, "All well")]


def test_html_gives_what_a_reader_sees():
    page = """<!-- saved --><!DOCTYPE html><meta charset="koi8-r"><title>Tea &amp; more</title>
        <style>p {}</style><nav><ul><li>Home</ul></nav><script>if (a<b) x("<p>no")</script>
        <![odd]><h1>Чай</h1><p>Brew <b>it</b>
        hot.<table><tr><td>Green<td>80</table>AT&T"""
    document = read(page.encode("koi8-r"))
    assert document.title == "Tea & more"
    assert parts(document) == [("Чай", "Чай\n\nBrew it hot.\n\nGreen | 80\n\nAT&T")]


def test_long_text_is_cut_at_sentences_and_nothing_is_lost():
    text = "Chapter 1\n\n" + "The tide came in again. " * 500 + "\n\nCHAPTER II. Out\n\nIt left."
    document = read(text, "Sea story.txt")
    assert document.title == "Sea story"
    assert [p.place for p in document.passages] == ["Chapter 1"] * 3 + ["CHAPTER II. Out"]
    assert all(len(p.text) <= 5000 and p.text.endswith(".") for p in document.passages)
    assert " ".join(p.text for p in document.passages).split() == text.split()


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"
REFUSED = [
    ("scan.pdf", pdf(PICTURE, PICTURE + " " + lines("Scanned by Acme")), "scanned PDF"),
    ("locked.pdf", pdf(lines("Secret"), trailer=LOCK), "encrypted PDF"),
    ("cut.pdf", MANUAL[:60], "damaged PDF"),
    ("drm.epub", zipped(BOOK | encryption("b/a%20b.html")), "DRM"),
    ("cut.epub", zipped(BOOK)[:300], "damaged"),
    ("laughs.epub", zipped(BOOK | {"b/book.opf": LAUGHS}), "XML entities"),
    ("chapter.epub", zipped(BOOK | {"b/c.html": LAUGHS}), "XML entities"),
    ("bomb.epub", zipped(BOOK | {"b/c.html": " " * 9_000_000}), "zip bomb"),
    ("laughs.docx", zipped({"word/document.xml": LAUGHS.encode("utf-16")}), "XML entities"),
    ("bomb.docx", zipped({"word/document.xml": "<p/>" * 2_000_000}), "zip bomb"),
    ("deep.docx", zipped({"word/document.xml": "<p>" * 5000}), "nested too deeply"),
    ("locked.docx", b"\xd0\xcf\x11\xe0" + bytes(100), "encrypted or old"),
    ("sheet.xlsx", zipped({"xl/workbook.xml": "<a/>"}), "not a format"),
    ("noise.txt", random.Random(1).randbytes(3000), "not a format"),
    ("digits.html", b"&#" + b"1" * 5000 + b";", "damaged"),
    ("site.css", b"p { color: red }", "not a format"),
    ("user.json", b'{"id": 1}', "JSON"),
    ("rows.txt", b'{"id": 1}\n{"id": 2}', "JSON"),
    ("empty.md", b" \n", "no text"),
]


@pytest.mark.parametrize(("name", "data", "reason"), REFUSED, ids=[r[0] for r in REFUSED])
def test_a_refusal_names_the_cause(name, data, reason):
    with pytest.raises(InvalidInput, match=reason):
        read(data, name)


@pytest.mark.parametrize(
    "data", [MANUAL, zipped(BOOK), zipped(REPORT)], ids=["pdf", "epub", "docx"]
)
def test_damage_anywhere_is_refused_or_survived(data):
    chance, survived = random.Random(2), 0
    for _ in range(300):
        damaged = bytearray(data)
        damaged[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(InvalidInput):
            survived += bool(read(bytes(damaged)).passages)
    assert 0 < survived < 300


@pytest.mark.anyio
@pytest.mark.parametrize("unit", ["中国人大学生", "한국어문장", "1,2;3.4-", "plain words "])
async def test_the_embedder_reads_a_window_to_its_end(model_cache, unit):
    assert minilm.WHOLE_CHARS >= SLICE_CHARS
    filler = (unit * SLICE_CHARS)[: SLICE_CHARS - 6]
    embedder = minilm.MiniLM(model_cache)
    one, other = await embedder.embed(
        [Passage(filler + " zebra"), Passage(filler + " piano")], live=True
    )
    embedder.close()
    assert one.starts[-1] == SLICE_CHARS - 5
    assert len(one.starts) == len(one.tokens)
    assert (one.plain != other.plain).any()


@pytest.mark.parametrize(
    "data, cause",
    [("", "no text"), ('// mine\n{"a": 1}', "does not begin as JSON"), (' {"a": 1}', "no export")],
)
def test_a_file_named_json_is_refused_with_its_own_cause(data, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(data, "export.json")
