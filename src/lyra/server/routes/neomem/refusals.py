"""Mem0's routes for settings. A client that could use them could send memories anywhere."""

from fastapi import APIRouter, HTTPException

router = APIRouter()


@router.get("/configure", status_code=403)
@router.post("/configure", status_code=403)
@router.get("/configure/providers", status_code=403)
@router.post("/generate-instructions", status_code=403)
def configure() -> None:
    """Always refused: Lyra has settings of her own."""
    raise HTTPException(
        403,
        "Lyra cannot be configured through this API, and nothing was changed. Use her own "
        "settings, in the environment or in .env in her data folder: NEOMEM_LLM chooses the model "
        "that finds facts, EMBED_LLM the embedder, and LYRA_DATABASE_URL the database. "
        "docs/configuration.md lists them all.",
    )
