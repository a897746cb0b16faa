"""What to know before deleting something: that a trained voice has seen it. Empty if none has."""

from fastapi import APIRouter

from lyra.server.access import Lyra, Who

router = APIRouter(prefix="/api/ui/voice-warning", include_in_schema=False)


@router.get("/chat")
def about_chat(session_id: str, lyra: Lyra, account: Who) -> str:
    return lyra.voice_warning(account, [session_id])


@router.get("/imports/{import_id}")
def about_import(import_id: str, lyra: Lyra, account: Who) -> str:
    return lyra.voice_warning(account, *lyra.library.contents(account, import_id))


@router.get("/notes/{note_id}")
def about_note(note_id: str, lyra: Lyra, account: Who) -> str:
    return lyra.voice_warning(account, others=[note_id])
