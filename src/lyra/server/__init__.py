"""The HTTP server: routes by family, and the rule for who gets in."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from lyra.app import App
from lyra.server import failures, heap, routes
from lyra.server.access.throttle import Throttle
from lyra.server.bodies import CleanBodies
from lyra.server.envelope import Envelope

UI = Path(__file__).parent / "ui"
# Windows' registry may have other ideas, and a browser refuses a file of the wrong type.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
# Python gives one core five, which long jobs can use up. It gives many cores 32, which outnumber
# the connections to PostgreSQL and starve the event loop of the interpreter's lock.
THREADS = 8


def create_app(lyra: App, *, exposed: bool = False) -> FastAPI:
    """`exposed`: it listens beyond loopback, so everyone must log in."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS, "lyra"))
        with heap.kept_small():
            async with lyra.running():
                yield

    api = FastAPI(
        title="Lyra",
        version=version("lyra"),
        lifespan=lifespan,
        # FastAPI's own viewers load scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    api.state.lyra = lyra
    api.state.exposed = exposed
    api.state.throttle = Throttle()
    failures.install(api)
    api.add_middleware(CleanBodies)
    api.add_middleware(Envelope)
    routes.install(api)

    @api.get("/", include_in_schema=False)
    def index() -> FileResponse:
        return FileResponse(UI / "index.html")

    @api.get("/docs", include_in_schema=False)
    def docs() -> FileResponse:
        return FileResponse(UI / "docs.html")

    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    api.mount("/ui", StaticFiles(directory=UI))
    return api
