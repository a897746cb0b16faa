"""What only the page's view of Lyra herself needs."""

from datetime import timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Query

from lyra.identity import history, mood, selves
from lyra.server.access import Lyra, Who

router = APIRouter(prefix="/api/ui/self", include_in_schema=False)


@router.get("/mood")
def get_mood(
    lyra: Lyra, account: Who, days: Annotated[int, Query(ge=1, le=history.KEPT.days)] = 7
) -> dict[str, Any]:
    now = lyra.clock()
    with lyra.store.read() as db:
        levels = selves.levels(db, account, now)
        curve = history.curve(db, account, now - timedelta(days=days), now)
    points = [{"at": at, **{k: round(v, 3) for k, v in then.items()}} for at, then in curve]
    return {"now": levels, "rest": mood.AT_REST, "history": points}


@router.delete("/mood", status_code=204)
def clear_mood(lyra: Lyra, account: Who) -> None:
    selves.calm(lyra.store, account)


@router.get("/backends")
def list_backends(lyra: Lyra) -> list[dict[str, Any]]:
    """Those that an A/B test can compare."""
    return [{"name": name, "local": one.local} for name, one in lyra.gateway.backends.items()]
