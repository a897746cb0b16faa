"""What the manual names exists, and what is public is in the manual.

tests/promises holds the list of public names, and checks it against the running product.
"""

import re
from collections import defaultdict

from tests.docs.manual import PAGES, ROOT, code, rows, spans, tables, text_of
from tests.promises.surface import promised

METHOD = "GET|POST|PUT|PATCH|DELETE"
OTHER_PROGRAMS_FLAGS = {"--embeddings"}
OTHER_PROGRAMS_VARIABLES = {
    *("ENABLE_FORWARD_USER_INFO_HEADERS", "OPENAI_API_BASE_URL", "LIBRECHAT_BODY_CONVERSATIONID"),
}
PLACEHOLDERS = {"ACCOUNT_ID", "BOT_TOKEN", "CHAT_ID", "TOKEN_OR_ID", "TURN_ID"}
# Served, but no part of the OpenAPI description.
UNDESCRIBED = re.compile(r"/(docs|openapi\.json|mcp|v1|ui/…|links/…|api/ui/(login)?|)")
NOT_FIELDS = {"or", "and", "null", "false", "detail", "current"}  # the last two are in errors
NOT_ROUTES = {"/auth", "/quit", "/tmp", "/usr/sbin", "/usr/local/lib/lyra-test-servers"}


def public(kind):
    return sorted(line.split()[1:] for line in promised() if line.startswith(f"{kind} "))


def words(text):
    return set(re.findall(r"\w+", text))


# Commands


def flags_by_command():
    found = defaultdict(set)
    for line in public("command"):
        flags = {word for word in line if word.startswith("-")}
        found[" ".join(word for word in line if word not in flags)] |= flags
    return dict(found)


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", re.sub(r"\"[^\"]*\"|'[^']*'", "", text)))


def commands_named(page, known):
    """Each use of `lyra` as (command, the rest of its line)."""
    for line in code(page):
        found = re.search(r"(?:^|exec (?:-T )?lyra |^(?:\w+=\S+ )+)lyra(?= |$)([^|#>]*)", line)
        if found:
            command, rest = "lyra", re.sub(r"^ --env-file \S+", "", found[1]).split()
            while rest and f"{command} {rest[0]}" in known:
                command += f" {rest.pop(0)}"
            yield command, " ".join(rest)


def test_commands_and_flags_that_the_manual_names_exist():
    known, wrong = flags_by_command(), []
    groups = {command.rpartition(" ")[0] for command in known}
    for page in PAGES:
        for command, rest in commands_named(page, known):
            unknown_command = command in groups and re.match("[a-z]", rest)
            if unknown_command or flags_in(rest) - known[command] - {"--help"}:
                wrong.append(f"{page}: {command} {rest}")
        if page != "docs/benchmarks.md":  # whose flags are its scripts'
            alone = flags_in(" ".join(span for span in code(page) if span.startswith("--")))
            unknown = alone - OTHER_PROGRAMS_FLAGS.union(*known.values(), ["--help"])
            wrong += [f"{page}: {flag}" for flag in unknown]
    assert not wrong, "\n".join(wrong)


def test_every_command_is_documented_with_its_flags():
    known, described = flags_by_command(), defaultdict(set)
    for page in PAGES:
        alone = flags_in(" ".join(span for span in code(page) if span.startswith("-")))
        for command, rest in commands_named(page, known):
            described[command] |= flags_in(rest) | alone | {"--env-file"}
    missing = {
        command: flags - described[command] if command in described else "altogether"
        for command, flags in known.items()
    }
    assert {command: flags for command, flags in missing.items() if flags} == {}


# Variables


def any_backend(name):
    return re.sub(r"^LLM_(<NAME>|[A-Z]+)_", "LLM_<NAME>_", name)


def variables_in(text):
    """`_MODEL` after `LLM_<NAME>_URL` stands for `LLM_<NAME>_MODEL`."""
    stem = "LLM_<NAME>"
    for name in re.findall(r"(?<![\w*>-])[A-Z]*_(?!_)[A-Z_<>*\d]*[A-Z]\b|\bNEO4J_[A-Z]+", text):
        if name.startswith("_"):
            yield stem + name
        else:
            stem = "POSTGRES" if name.startswith("POSTGRES_") else "LLM_<NAME>"
            yield any_backend(name)


def test_variables_that_the_manual_names_are_read():
    tools = ("docker-compose.yml", "Makefile", ".ci/run", "tests/support/environment.py")
    folders = (ROOT / name for name in ("src", "tests/bad_input"))
    readers = [*(p for f in folders for p in f.rglob("*.py")), *(ROOT / name for name in tools)]
    known = words(" ".join(path.read_text("utf-8") for path in readers))
    known |= {any_backend(name) for [name] in public("variable")}
    known |= OTHER_PROGRAMS_VARIABLES | PLACEHOLDERS | {"CORTEX_*_URL"}
    texts = {page: "\n".join(code(page)) for page in PAGES}
    texts[".env.example"] = text_of(".env.example")
    unknown = {page: set(variables_in(text)) - known for page, text in texts.items()}
    assert {page: names for page, names in unknown.items() if names} == {}


def test_every_variable_is_on_the_configuration_page():
    described = set(variables_in("\n".join(code("docs/configuration.md"))))
    assert {any_backend(name) for [name] in public("variable")} - described == set()


# Routes


def shape(path):
    return re.sub(r"\{\w+\}|SECRET", "{}", path.partition("?")[0])


def fields_by_route():
    """For each (method, path): what it is asked with, and every name in its request and answer."""
    asked, every = defaultdict(set), defaultdict(set)
    for method, path, *rest in public("route"):
        route = method, shape(path)
        every[route] |= words(rest[-1]) if rest else set()
        if rest and rest[0] != "gives":
            asked[route].add(rest[-1].lstrip("?").partition(".")[0])
    return asked, dict(every)


def routes_in(cell, known, family):
    """Reads "`GET`, `PATCH /a`" and "`POST …/b`", where … is a path under `family`."""
    methods = []
    for span in cell:
        if re.fullmatch(METHOD, span):
            methods.append(span)
        elif found := re.fullmatch(rf"({METHOD}) (…?/\S*)", span):
            path = shape(found[2])
            if path.startswith("…"):
                fits = (p for _, p in known if p.startswith(family) and p.endswith(path[1:]))
                path = next(fits, path)
            yield from ((method, path) for method in (*methods, found[1]))
            methods = []


def family_of(page):
    return f"/api/{page.rpartition('/')[2].removesuffix('.md')}/"


def test_routes_that_the_manual_names_exist_and_all_are_named():
    _, known = fields_by_route()
    paths, named, wrong = {path for _, path in known}, set(), []
    for page in PAGES:
        for cell in spans(page):
            routes = set(routes_in(cell, known, family_of(page)))
            named |= routes
            wrong += [f"{page}: {route}" for route in routes - set(known)]
            bare = {shape(span) for span in cell if re.fullmatch(r"/\S*", span)} - NOT_ROUTES
            wrong += [f"{page}: {p}" for p in bare - paths if not UNDESCRIBED.fullmatch(p)]
    assert not wrong, "\n".join(wrong)
    assert sorted(set(known) - named) == []


def test_fields_in_tables_of_routes_exist_and_all_that_can_be_sent_are_named():
    asked, known = fields_by_route()
    described, wrong = defaultdict(set), []
    for page in PAGES:
        mentioned = words(" ".join(code(page)))
        for cell in spans(page):
            for route in routes_in(cell, known, family_of(page)):
                described[route] |= mentioned
        for first, *others in (row for t in tables(page) if t[0][0] == "Route" for row in t[1:]):
            routes = routes_in(re.findall("`(.+?)`", first), known, family_of(page))
            real = set().union(*(known.get(route, ()) for route in routes))
            shapes = " ".join(re.findall(r"`(\[?\{.*?)`", " ".join(others)))
            fields = set(re.findall(r"(?<![\w\"])[a-z][a-z_\d]*", shapes))
            if real and (unknown := fields - real - NOT_FIELDS):
                wrong.append(f"{page}: {first}: {unknown}")
    assert not wrong, "\n".join(wrong)
    missing = {route: fields - described[route] for route, fields in asked.items()}
    assert {route: fields for route, fields in missing.items() if fields} == {}


# MCP and Python


def test_the_table_of_mcp_tools_is_whole():
    real, described = defaultdict(set), {}
    for tool, *argument in public("mcp"):
        real[tool] |= set(argument)
    for tools, arguments, *_ in rows("docs/api/mcp.md", "Tool"):
        each = zip(re.findall("`(.+?)`", tools), arguments.split(";"), strict=True)
        described |= {tool: words(listed) for tool, listed in each}
    assert described == real


def test_every_python_name_is_documented():
    names = words(" ".join(name for [name] in public("python"))) - {"self"}
    assert names - words(" ".join(code("docs/api.md"))) == set()
