"""A real nginx with TLS on loopback, set up as docs/deploying.md says."""

import socket
import ssl
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import httpx2

from lyra.store import tokens
from tests.docs import manual
from tests.support.programs import require_program, wait_until

TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def owners_token(api, kind="token", **limits):
    with api.app.store.write() as db:
        return tokens.issue(db, api.app.owner, kind, api.app.clock(), **limits).secret


def _configuration(folder, port, upstream):
    block = manual.block("docs/deploying.md", "proxy_pass").text
    for documented, here in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "http://127.0.0.1:7078": upstream,
        "/etc/ssl/lyra": str(folder),
    }.items():
        assert documented in block
        block = block.replace(documented, here)
    paths = "".join(f"{name}_temp_path {folder}/{name};" for name in TEMPORARY)
    return (
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log {folder}/access.log; {paths}\n{block}}}"
    )


@contextmanager
def behind_nginx(make_api, folder):
    """Gives the proxy's `url`, a `client` of it, its access `log`, and the `api` behind it."""
    nginx, openssl = require_program("nginx", "nginx"), require_program("openssl", "OpenSSL")
    request = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=lyra -addext subjectAltName=IP:127.0.0.1 "
        "-keyout privkey.pem -out fullchain.pem"
    )
    subprocess.run([openssl, *request.split()], cwd=folder, check=True, capture_output=True)
    with socket.socket() as held:  # or the port could be taken while Lyra starts
        held.bind(("127.0.0.1", 0))
        port = held.getsockname()[1]
        url = f"https://127.0.0.1:{port}"
        api = make_api({"LYRA_PUBLIC_URL": url})
    (folder / "nginx.conf").write_text(_configuration(folder, port, api.url))
    trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
    with subprocess.Popen([nginx, "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as process:
        try:
            wait_until(lambda: process.poll() is not None or (folder / "pid").exists(), "nginx")
            assert process.poll() is None, "nginx did not start; see the captured output."
            with httpx2.Client(base_url=url, verify=trust, timeout=120, trust_env=False) as client:
                yield SimpleNamespace(url=url, client=client, api=api, log=folder / "access.log")
        finally:
            process.kill()
