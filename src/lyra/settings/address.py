"""The address of a whole server: a scheme, a host and perhaps a port."""

import re

from lyra.errors import ConfigError
from lyra.settings.variables import Variables

_ADDRESS = re.compile(
    r"(https?)://(\w[\w.-]{0,252}|\[[0-9a-f:.]{2,45}\])(?::([0-9]{1,5}))?/?", re.IGNORECASE
)
FORM = "http:// or https://, a host and perhaps a port, with no path or password"


def origin_of(text: str) -> str | None:
    """As a browser writes it in `Origin`. None if it is anything more or less than an address."""
    if not (found := _ADDRESS.fullmatch(text.strip())):
        return None
    scheme, host = found[1].lower(), found[2].lower()
    usual = 443 if scheme == "https" else 80
    port = int(found[3] or usual)
    if not 0 < port < 2**16:
        return None
    return f"{scheme}://{host}" + ("" if port == usual else f":{port}")


def read_public_url(variables: Variables) -> str | None:
    text = variables.text("LYRA_PUBLIC_URL")
    if text is None:
        return None
    if origin := origin_of(text):
        return origin
    raise ConfigError(f"LYRA_PUBLIC_URL must be {FORM}, as in https://lyra.example.com.")
