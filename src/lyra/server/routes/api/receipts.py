"""Undoing what a turn changed."""

from fastapi import APIRouter

from lyra.server.access import Lyra, Who
from lyra.server.shapes import Receipt

router = APIRouter(prefix="/api/receipts", tags=["chat"])


@router.post("/{receipt_id}/undo")
def undo(receipt_id: str, lyra: Lyra, account: Who) -> Receipt:
    with lyra.store.write() as db:
        return Receipt.of(lyra.undoing.undo(db, account, receipt_id))
