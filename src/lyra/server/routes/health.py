"""Health. Anyone may learn the status; the details are for those who may come in."""

from datetime import datetime

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel

from lyra.errors import StoreError
from lyra.server.access import Lyra, identify, local

router = APIRouter(tags=["health"])


class JobCounts(BaseModel):
    pending: int
    failed: int
    retrying: int | None = None


class Backup(BaseModel):
    state: str
    at: datetime | None
    age_seconds: int | None


class Health(BaseModel):
    status: str
    parts: dict[str, str] | None = None
    jobs: JobCounts | None = None
    backup: Backup | None = None


@router.get("/health", response_model_exclude_none=True)
@router.get("/_health", response_model_exclude_none=True)
def health(request: Request, response: Response, lyra: Lyra) -> Health:
    """`ok` or `degraded`. The status code is 503 only when the database cannot be reached."""
    report = lyra.health()
    if report["parts"]["store"] != "ok":
        response.status_code = 503
    try:
        identify(request, lyra)
    except HTTPException:
        return Health(status=report["status"])
    except StoreError:  # no token can be checked
        if request.app.state.exposed or local.refusal(request):
            return Health(status=report["status"])
    return Health(**report)
