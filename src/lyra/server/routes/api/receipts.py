"""Undoing what a turn changed."""

from fastapi import APIRouter

from lyra.server.access import Lyra, Who
from lyra.server.shapes import Receipt

router = APIRouter(prefix="/api/receipts", tags=["chat"])


@router.post("/{receipt_id}/undo")
def undo(receipt_id: str, lyra: Lyra, account: Who) -> Receipt:
    return Receipt.of(lyra.actions.undo(account, receipt_id))
