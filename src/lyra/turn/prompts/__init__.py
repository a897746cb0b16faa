"""The wording of prompts and notices, as Markdown files with `$name` for each gap."""

from functools import cache
from importlib.resources import files
from string import Template


@cache
def _template(name: str) -> Template:
    return Template(files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8").strip())


def render(name: str, /, *, small: bool = False, **values: str) -> str:
    """For a small model, `name_small.md` is used where there is one."""
    if small and files(__name__).joinpath(f"{name}_small.md").is_file():
        name += "_small"
    return _template(name).substitute(values)
