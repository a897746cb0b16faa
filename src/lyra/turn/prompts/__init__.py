"""The wording of prompts and notices, as Markdown files with `$name` for each gap."""

from functools import cache
from importlib.resources import files
from string import Template


@cache
def _template(name: str) -> Template:
    return Template(files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8").strip())


def render(name: str, /, **values: str) -> str:
    return _template(name).substitute(values)
