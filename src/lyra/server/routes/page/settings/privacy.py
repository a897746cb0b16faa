"""Which cloud gets which text. Everyone may ask; only the owner is told an address."""

from typing import Any

from fastapi import APIRouter

from lyra.identity.learning import experiments
from lyra.server.access import Granted, Lyra

router = APIRouter(prefix="/api/ui/privacy", include_in_schema=False)


@router.get("")
def privacy(lyra: Lyra, grant: Granted) -> dict[str, Any]:
    services = lyra.turns.services  # settings and a gateway that belong together
    settings, owner = services.settings, grant.account.owner and not grant.limited
    with lyra.store.read() as db:
        test = experiments.get(db, grant.account)
    clouds = [
        {
            "name": name,
            "host": backend.host if owner else None,
            "embeds": name == settings.embed_backend,
            "compared": bool(test and test.running and name in test.backends),
        }
        for name, backend in settings.backends.items()
        if not services.gateway.backends[name].local
    ]
    mirror = settings.neo4j and ("local" if settings.neo4j.local else "cloud")
    return {"clouds": clouds, "roles": settings.roles, "neo4j": mirror}
