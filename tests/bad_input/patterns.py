"""Finds every regular expression of Lyra's. It changes `re`, so it is for a process of its own."""

import ast
import importlib
import pkgutil
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

SEARCHING = {"search", "findall", "finditer", "sub", "split"}
WAYS = {"match", "fullmatch", *SEARCHING}
_NOT_IMPORTED = ("__main__", ".env", ".pupil", "voice.training")  # programs, and what needs PyTorch
_FLAGS = re.compile(r"re\.[A-Z|re. ]+")
_compile = re._compile


@dataclass
class Found:
    pattern: re.Pattern
    module: str
    line: int
    ways: set = field(default_factory=set)  # the methods that it is used with
    longest: int = 0  # text that it was given


class Watch:
    """Patterns that Lyra's code makes from now on say how they are used."""

    def __init__(self):
        self.found = {}
        re._compile = self._compiled

    def _note(self, pattern, module, line):
        return self.found.setdefault((pattern, module), Found(pattern, module, line))

    def _compiled(self, pattern, flags):
        if isinstance(pattern, _Spy):
            return pattern
        compiled, frame = _compile(pattern, flags), sys._getframe(2)
        if not (module := frame.f_globals.get("__name__", "")).startswith("lyra."):
            return compiled
        if frame.f_code.co_name != "<module>" and frame.f_back.f_code.co_name == "<module>":
            frame = frame.f_back  # the user of `cue` and its like
            module = frame.f_globals["__name__"]
        return _Spy(self._note(compiled, module, frame.f_lineno))

    def read_source(self):
        """Those that are made on import, and those that are written into calls."""
        import lyra

        for each in pkgutil.walk_packages(lyra.__path__, "lyra."):
            if not each.name.endswith(_NOT_IMPORTED):
                module = importlib.import_module(each.name)
                for node in ast.walk(ast.parse(Path(module.__file__).read_bytes())):
                    self._read(module, node)

    def _read(self, module, node):
        def value(written):
            try:
                return eval(ast.unparse(written), dict(vars(module)))
            except NameError:  # it is made at run time
                return None

        match node:
            case ast.Attribute(ast.Name(name), way) if way in WAYS:
                if isinstance(spy := vars(module).get(name), _Spy):
                    spy.found.ways.add(way)
            case ast.Call(ast.Attribute(ast.Name("re"), way), [first, *rest]) if way in WAYS:
                given = [*rest, *(keyword.value for keyword in node.keywords)]
                flags = sum(value(each) for each in given if _FLAGS.fullmatch(ast.unparse(each)))
                if isinstance(pattern := value(first), _Spy):
                    pattern.found.ways.add(way)
                elif pattern:
                    self._note(_compile(pattern, flags), module.__name__, node.lineno).ways.add(way)


class _Spy:
    def __init__(self, found):
        self.found = found

    def __getattr__(self, way):
        real = getattr(self.found.pattern, way)
        if way not in WAYS:
            return real

        def watched(*args, **options):
            self.found.ways.add(way)
            self.found.longest = max(self.found.longest, len(args[way == "sub"]))
            return real(*args, **options)

        return watched
