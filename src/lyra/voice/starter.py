"""The model-written scenes that ship with Lyra: some to learn from, and some only to test with."""

from importlib.resources import files

from lyra.voice.shapes import Example, Scene, Stage

_FIELDS = {"U": "said", "D": "draft", "M": "memory", "L": "reply"}


def examples(stage: Stage) -> list[Example]:
    return [Example(stage(scene), scene.reply, scene.said) for scene in _read("starter.txt")]


def probes() -> list[Scene]:
    """Drafts that no voice is trained on."""
    return _read("probes.txt")


def _read(name: str) -> list[Scene]:
    scenes, register = [], ""
    for block in files(__package__).joinpath(name).read_text(encoding="utf-8").split("\n\n"):
        lines = [line for line in block.splitlines() if not line.startswith("#")]
        if lines and lines[0].startswith("["):
            register = lines.pop(0).strip("[]")
        if lines:
            scenes.append(Scene(register, **{_FIELDS[line[0]]: line[3:] for line in lines}))
    return scenes
