"""What the wheel and the sdist hold, and where their dependencies can be had."""

import re
import tarfile
import tomllib
import zipfile

import pytest

import lyra
from tests.support.installing import NEWEST, OLDEST, PACKAGE, ROOT, git, package_files

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_the_wheel_and_the_sdist_hold_every_file_of_the_package(wheel):
    assert wheel.name == f"lyra-{lyra.__version__}-py3-none-any.whl"
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {f"lyra/{name}" for name in package_files()}

    [sdist] = wheel.parent.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        tops = {name.split("/")[1] for name in archive.getnames()}
    beside = {"pyproject.toml", "constraints.txt", "README.md", "PKG-INFO", ".gitignore"}
    assert {top for top in tops if not top.startswith("LICEN")} == {"src", *beside}


def test_the_pythons_that_are_tested_are_the_ends_of_those_allowed():
    assert PROJECT["requires-python"] == f">={OLDEST},<3.{int(NEWEST[2:]) + 1}"


def test_a_clone_made_as_on_windows_has_the_same_bytes(repository, tmp_path):
    git("clone", "--config", "core.autocrlf=true", repository, tmp_path)
    cloned = package_files(tmp_path / "src/lyra")
    assert [name for name, data in package_files().items() if cloned.get(name) != data] == []
    assert [n for n in ("Makefile", ".ci/run") if b"\r" in (tmp_path / n).read_bytes()] == []


def test_every_file_has_a_name_that_windows_and_macos_can_hold():
    names = [*package_files()]
    assert len({name.casefold() for name in names}) == len(names)
    refused = re.compile(r'[<>:"\\|?*]|[. ](/|$)|(^|/)(con|prn|aux|nul|com\d|lpt\d)([./]|$)', re.I)
    assert [*filter(refused.search, names)] == []


@pytest.mark.parametrize(
    ("platform", "newest", "macos"),
    [
        ("x86_64-pc-windows-msvc", NEWEST, None),
        ("aarch64-apple-darwin", NEWEST, "14.0"),
        ("x86_64-apple-darwin", "3.13", "13.0"),
        ("x86_64-manylinux_2_28", NEWEST, None),
        ("aarch64-manylinux_2_28", NEWEST, None),
    ],
)
def test_no_compiler_is_needed(uv, platform, newest, macos):
    for version in (OLDEST, newest):
        pins = uv(
            *("pip", "compile", ROOT / "pyproject.toml", "-c", ROOT / "constraints.txt"),
            *("--python-platform", platform, "--python-version", version, "--only-binary", ":all:"),
            env={"MACOSX_DEPLOYMENT_TARGET": macos},
        )
        assert "xllamacpp==" in pins and "onnxruntime==" in pins


def test_each_browser_library_has_its_version_and_licence():
    vendor = PACKAGE / "server/ui/vendor"
    rows = re.findall(
        r"(?m)^\| (`.+`) \| `(.+)@\d+\.\d+\.\d+` \|.+\| (?:Apache|MIT|BSD|OFL)",
        (vendor / "README.md").read_text(encoding="utf-8"),
    )
    listed = set()
    licences = [path.stem.partition(".")[0] for path in (vendor / "licenses").iterdir()]
    for patterns, package in rows:
        assert any(name in package for name in licences), package
        listed.update(*map(vendor.glob, re.findall("`(.+?)`", patterns)))
    assert listed == {path for path in vendor.glob("[!.]*.*") if path.name != "README.md"}
