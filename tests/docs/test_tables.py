"""The manual's tables of the product's parts, beside the product."""

import re
from fnmatch import fnmatch

from lyra.app.features import FEATURES
from lyra.identity.modes import FAMILIES
from lyra.identity.modes.shapes import built_in
from lyra.identity.mood import NATURES
from lyra.store import schema
from tests.docs.manual import PAGES, ROOT, rows, text_of


def names(cell):
    return re.findall("`(.+?)`", cell)


def test_the_minds_tools():
    described = {
        (*names(family), tool, effect)
        for family, *cells in rows("docs/using/tools.md", "Family")
        for effect, cell in zip(("read", "add", "asks"), cells, strict=True)
        for tool in names(cell)
    }
    assert described == {
        (feature.name, action.name, action.effect if action.effect in ("read", "add") else "asks")
        for feature in FEATURES
        for action in feature.actions
        if action.tool
    }
    assert {family for family, *_ in described} == set(FAMILIES)


def test_the_built_in_modes():
    described = {
        names(mode)[0]: set(FAMILIES) - {*names(tools)} if "All but" in tools else {*names(tools)}
        for mode, _, tools in rows("docs/using/modes.md", "Mode")
    }
    assert described == {name: set(mode.tools) for name, mode in built_in().items()}


def test_mood_and_drives():
    described = {
        names(name)[0]: (float(rest), float(hours.removesuffix(" h")))
        for name, rest, hours, *_ in rows("docs/using/self.md", "", "At rest")
    }
    assert described == NATURES


def test_the_databases_tables():
    described = [name for row in rows("docs/architecture.md", "Table") for name in names(row[0])]
    real = set(schema.metadata.tables)
    assert [name for name in described if not any(fnmatch(t, name) for t in real)] == []
    assert [t for t in real if not any(fnmatch(t, name) for name in described)] == []


def test_doctors_checks():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "src/lyra/doctor").rglob("*.py"))
    passable = set(re.findall(r'Finding\(\s*"ok",\s+"(\w+)"', source))
    assert passable and passable <= {row[0] for row in rows("docs/troubleshooting.md", "Check")}


def test_labels_of_the_page():
    scripts = (ROOT / "src/lyra/server/ui").rglob("*.js")
    page = "".join(path.read_text("utf-8") for path in scripts if "vendor" not in path.parts)
    bold = re.findall(r"\*\*(.+?)\*\*", " ".join(text_of("docs/using/app.md").split()))
    routes = re.findall(r"Settings → (\w+)", " ".join(map(text_of, PAGES)))
    labels = {label.rstrip(".") for each in bold for label in each.split(" → ")} | {*routes}
    assert labels and [label for label in labels if label not in page.replace("’", "'")] == []
