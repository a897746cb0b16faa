"""The manual hangs together, and points only at files that exist."""

import posixpath
import re
from urllib.parse import urlsplit

from tests.docs.manual import PAGES, ROOT, anchors, links, rows, spans, tables, text_of

# Files of the user's, or of other projects.
NOT_OURS = re.compile(
    r"(chat|conversations|memories|move|voice)\.(html|json)|chatlogs/.*"
    r"|(adapter|backups|converted|hub|uploads|voices|\.tools(/bin)?|\.venv|\.venv/bin)/"
)


def inward(page):
    """Each link within the project, as (link, file, anchor)."""
    for link in links(page):
        parts = urlsplit(link)
        if not parts.scheme:
            beside = posixpath.join(posixpath.dirname(page), parts.path)
            yield link, posixpath.normpath(beside) if parts.path else page, parts.fragment


def led_to(page):
    return {file for _, file, _ in inward(page)}


def project_files():
    folders = (ROOT / name for name in ("src", "tests", "benchmarks", "docs", ".ci"))
    inside = (path for folder in folders for path in (folder, *folder.rglob("*")))
    return [path for path in (*ROOT.iterdir(), *inside) if "__pycache__" not in path.parts]


def test_every_link_and_anchor_resolves():
    broken = [
        f"{page}: {link}"
        for page in PAGES
        for link, file, anchor in inward(page)
        if not (ROOT / file).exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page_and_picture():
    listed = {re.search(r"\((.+)\)", row[0])[1] for row in rows("README.md", "Page")}
    reached = {"README.md"} | listed | {file for page in listed for file in led_to(page)}
    assert set(PAGES) - reached == set()
    for page in PAGES:
        if page.count("/") > 1:
            assert page in led_to(f"{posixpath.dirname(page)}.md")
    pictures = {path.relative_to(ROOT).as_posix() for path in (ROOT / "docs/images").iterdir()}
    assert pictures <= {file for page in PAGES for file in led_to(page)}


def test_files_that_the_manual_names_exist():
    ours = [f"/{path.relative_to(ROOT).as_posix()}" for path in project_files()]
    named = {
        (page, word)
        for page in PAGES
        for paragraph in spans(page)
        for span in paragraph
        for word in span.split()
        if re.fullmatch(r"\.?\w[\w./-]*(/|\.(py|md|js|json|toml|txt|xml|html))", word)
        and not NOT_OURS.fullmatch(word)
    }
    assert len(named) > 40
    missing = [n for n in named if not any(path.endswith(f"/{n[1].strip('/')}") for path in ours)]
    assert sorted(missing) == []


def test_pages_that_the_code_names_exist():
    kinds = ("", ".py", ".js", ".yml", ".example")
    named = {
        page
        for path in project_files()
        if path.is_file() and path.suffix in kinds and "vendor" not in path.parts
        for page in re.findall(r"\bdocs/[\w./-]+\.md", path.read_text("utf-8", errors="replace"))
    }
    assert named and named - set(PAGES) == set()


def test_no_table_loses_a_cell():
    """Markdown drops what lies beyond the heading's columns, as after a stray bar."""
    for page in PAGES:
        written = [line for line in text_of(page).splitlines() if re.match(r"\|(?!-)", line)]
        read = [row for table in tables(page) for row in table]
        assert len(written) == len(read), page
        for line, row in zip(written, read, strict=True):
            assert len(re.findall(r"(?<!\\)\|", line)) - 1 == len(row), f"{page}: {line}"


def test_the_readmes_figures_are_the_benchmarks():
    figure = re.compile(r"\d[\d,]*(?:\.\d+)?(?=%| ms)")
    quoted = set(figure.findall(text_of("README.md")))
    measured = set(re.findall(r"\d(?:[\d,]*\d)?(?:\.\d+)?", text_of("docs/benchmarks.md")))
    assert quoted and quoted - measured == set()
