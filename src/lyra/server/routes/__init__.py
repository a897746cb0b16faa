"""The families of routes, and which of them are open."""

from fastapi import Depends, FastAPI

from lyra.server.access import signed_in
from lyra.server.routes import api, cortex, health, links, mcp, neomem, page, rag, relay
from lyra.server.routes.api import calendars
from lyra.server.routes.page import login


def install(server: FastAPI) -> None:
    for family in (relay, cortex, neomem, rag, api, page):
        server.include_router(family.router, dependencies=[Depends(signed_in)])
    # Each of these decides for itself who may call.
    for router in (mcp.router, health.router, login.router, calendars.public, links.router):
        server.include_router(router)
