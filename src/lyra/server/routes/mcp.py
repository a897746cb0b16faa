"""MCP. The tools apply a token's limits, since one route carries them all."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response

from lyra.server.access import Lyra, identify
from lyra.server.access.grant import Grant

router = APIRouter(include_in_schema=False)


# A GET would open a stream that carries nothing, and holds up every shutdown.
@router.post("/mcp")
def mcp(lyra: Lyra, grant: Annotated[Grant, Depends(identify)], local: bool = False) -> Response:
    # Here, in a thread, the SDK's slow import holds up neither start-up nor other requests.
    from lyra.server.mcp.http import Exchange
    from lyra.server.mcp.protocol import Client

    return Exchange(Client(lyra, grant, local))
