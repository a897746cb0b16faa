"""Runs a shell block of the manual, once its addresses are moved to the test's own servers."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from typer.testing import CliRunner

from lyra import cli
from tests.support.programs import require_program

CURL_VALUES = ("-d", "-H", "-X", "--data-binary")
STRICT_CURL = "curl -q --silent --show-error --fail-with-body --noproxy '*'"


class Refused(Exception):
    """The command could reach beyond the test."""


def commands(text):
    """Each as (command, what the page shows of its output)."""
    found = []
    for line in text.replace("\\\n", " ").splitlines():
        command, _, comment = (
            part.strip() for part in re.sub(r"(^|\s)# ", "\0", line).partition("\0")
        )
        if command:
            found.append((command, []))
        if comment.startswith("→ "):
            found[-1][1].append(comment.removeprefix("→ "))
    return found


class Shell:
    """In the present folder and environment. `lyra` runs in this process, to spare its start-up."""

    def __init__(self, *own):
        self.own = own  # the only hosts, with their ports, that a command may name
        self.places = {}  # what the page says: what it is here
        self.input = ""

    def here(self, text):
        pattern = "|".join(map(re.escape, sorted(self.places, key=len, reverse=True)))
        return re.sub(pattern, lambda old: str(self.places[old[0]]), text) if pattern else text

    def run(self, block):
        """Returns all that it printed."""
        printed = ""
        for command, shown in commands(self.here(block.text)):
            try:
                output = self.command(command)
                assert all(each in output for each in shown), f"{shown} is not in: {output}"
            except Exception as error:
                error.add_note(f"{block}: {command}")
                raise
            printed += output
        return printed

    def command(self, line):
        program, *words = shlex.split(line)
        self._confine(program, words)
        if program == "export":
            os.environ.update(word.split("=", 1) for word in words)
            return ""
        if program == "lyra":
            return self._lyra(words)
        require_program(program, program)
        script = re.sub("^curl", STRICT_CURL, line)
        done = subprocess.run(script, shell=True, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def _confine(self, program, words):
        if program not in ("curl", "export", "jq", "lyra") or {"|", "&&", "||", ";"} & {*words}:
            raise Refused("Only single commands of curl, export, jq and lyra are run.")
        if program == "lyra" and (not words or re.match("serve|service|-", words[0])):
            raise Refused("It would start a server.")
        addresses = [word for word in words if "://" in word]
        if program == "curl":
            pairs = zip(["", *words], words, strict=False)
            addresses = [word for before, word in pairs if not {before, word} & {*CURL_VALUES}]
        for address in addresses:
            if re.sub(r"^[^/]*://([^/@]*@)?", "", address).partition("/")[0] not in self.own:
                raise Refused(f"{address} is not one of this test's servers.")

    def _lyra(self, words):
        target = None
        if ">" in words:
            *words, _, target = words
        done = CliRunner().invoke(cli.app, words, input=self.input, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        if target:
            Path(target).write_bytes(done.stdout_bytes)
        return done.output
