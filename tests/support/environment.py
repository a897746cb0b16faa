"""The environment that tests run in: nothing of the developer's settings, keys or data."""

import os
from pathlib import Path

import platformdirs

_KEPT = {
    *("PATH", "LANG", "LANGUAGE", "TERM", "TMPDIR", "TEMP", "TMP", "CI", "LYRA_TEST_NO_SKIPS"),
    *("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONDONTWRITEBYTECODE"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "HF_ENDPOINT"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES"),
}
_KEPT_PREFIXES = ("LC_", "HF_HUB_", "PIP_", "UV_", "PYTEST_", "OPENBLAS_", "PROCESSOR_")

# Worked out on import, from the real home, so that each model downloads only once.
MODEL_CACHE = Path(os.environ.get("LYRA_CACHE") or platformdirs.user_cache_dir("lyra", False))
_USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
_HF_HOME = os.environ.get("HF_HOME") or str(_USER_CACHE / "huggingface")
_NO_PROXY = os.environ.get("NO_PROXY") or os.environ.get("no_proxy")

NO_SKIPS = os.environ.get("LYRA_TEST_NO_SKIPS") == "1"


def scrubbed(user_home, lyra_home):
    """The allowed part of the present environment, with the tests' defaults."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name.upper() in _KEPT or name.startswith(_KEPT_PREFIXES)
    }
    return kept | {
        "HOME": str(user_home),
        "USERPROFILE": str(user_home),
        "NO_PROXY": ",".join(filter(None, [_NO_PROXY, "127.0.0.1,localhost"])),
        "HF_HOME": _HF_HOME,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",  # HF_HOME may hold the developer's token
        "LYRA_HOME": str(lyra_home),
        "LYRA_CACHE": str(MODEL_CACHE),
        "LYRA_EMBEDDED_MODEL": "none",
        "LYRA_BACKUP_DIR": "none",
        "LYRA_TZ": "UTC",
    }


def environment(overrides=None):
    """The test's environment with `overrides`, where None removes a variable."""
    merged = {**os.environ, **(overrides or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}
