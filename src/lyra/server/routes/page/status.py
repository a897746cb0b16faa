"""Whether the model and the embedder are ready."""

from fastapi import APIRouter

from lyra.llm.protocol import Status
from lyra.server.access import Lyra, Who
from lyra.settings import Role

router = APIRouter(prefix="/api/ui", include_in_schema=False)


@router.get("/status")
def status(lyra: Lyra, account: Who) -> dict[str, Status]:
    model = lyra.gateway.status(Role.SPEAK)
    if not lyra.settings.roles[Role.SPEAK] and (voice := lyra.mouths.speaking(account)):
        model = Status("ok", voice)
    return {"model": model, "embedder": lyra.embedder.status()}
