"""Imports: uploading a file, watching it go in, and removing it."""

import asyncio
import os
import shutil
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Request
from pydantic import BaseModel, Field
from sqlalchemy import tuple_
from starlette.requests import ClientDisconnect

from lyra.app import App
from lyra.errors import Conflict, InvalidInput
from lyra.language.text.clean import clean
from lyra.library import gathering, records
from lyra.server.access import Lyra, Who
from lyra.server.shapes import Content, Deleted, Limit, Name, Ref, Time, Zone
from lyra.store.paging import cursor_after, decode_cursor
from lyra.store.schema import imports

router = APIRouter(prefix="/api/imports", tags=["library"])
MAX_UPLOAD_BYTES = 20_000_000_000
SPARE_BYTES = 200_000_000  # of the disk, left for the database
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Import(BaseModel):
    id: str
    name: str
    state: Literal["running", "interrupted", "done", "failed"]
    error: str | None
    category: str | None
    local_only: bool
    done_bytes: int
    total_bytes: int
    counts: dict[str, Any] = Field(description="`imported`, `already_there` and `skipped`, by unit")
    summary: list[str]
    review: str | None = Field(description="Where to review its facts, if it may have brought any")
    created_at: Time

    @classmethod
    def of(cls, record: records.Import, lyra: App) -> "Import":
        shown = {"state": record.state_at(lyra.clock()), "summary": record.summary()}
        review = "/api/facts/review" if record.may_bring_facts else None
        return cls.model_validate(vars(record) | shown | {"review": review})


class Logged(Import):
    log: list[dict[str, str]] = Field(description="What was skipped: `{what, reason}`")


class Page(BaseModel):
    imports: list[Import]
    next_cursor: str | None


class Consent(BaseModel):
    confirm: bool = False


class Extraction(BaseModel):
    calls: int = Field(description="One for each message that is left to read")
    backends: list[str]
    started: bool


class NewProject(BaseModel):
    name: Name | None = Field(None, description="Otherwise the category, or the query")
    category: Name | None = None
    query: Content | None = None
    top_k: int = Field(10, ge=1, le=1000)


class Gathered(Ref):
    name: str
    chats: int
    documents: int
    elsewhere: int = Field(description="How many stay with another project")


@router.post("", status_code=202, openapi_extra={"requestBody": {"content": _FILE}})
async def upload(
    http: Request,
    lyra: Lyra,
    account: Who,
    name: Annotated[str, Query(min_length=1, max_length=255)],
    category: str | None = None,
    local_only: bool | None = None,
    tz: Zone | None = None,
) -> Import:
    """The body is the file itself. Ask for the import by its id to see how far it has come."""
    library = lyra.library
    if http.headers.get("content-type", "").startswith("multipart/"):
        raise InvalidInput(
            "Send the file itself as the body (curl --data-binary @FILE), not a form."
        )
    if local_only is None and (clouds := library.clouds()):
        raise Conflict(
            f"What you import could be shown to a cloud ({', '.join(clouds)}). "
            "Send local_only=true to prevent that, or local_only=false to allow it."
        )
    zone = str((await asyncio.to_thread(lyra.now, account, tz)).tzinfo)
    name = PureWindowsPath(clean(name)).name or "upload"
    record = library.new(
        name, zone, category and clean(category), local_only=bool(local_only), uploaded=True
    )
    path = library.upload_path(record.id)
    try:
        record.total_bytes = await _receive(http, path)
        return Import.of(await asyncio.to_thread(library.begin, account, record), lyra)
    except BaseException:
        path.unlink(missing_ok=True)
        raise


async def _receive(http: Request, path: Path) -> int:
    size = 0
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        room = min(shutil.disk_usage(path.parent).free - SPARE_BYTES, MAX_UPLOAD_BYTES)
        if room <= 0:
            spare = f"{SPARE_BYTES // 10**6} MB"
            raise HTTPException(507, f"The disk is full: an upload must leave {spare} free.")
        too_large = HTTPException(413, f"There is room for a file of {room:,} bytes.")
        if int(http.headers.get("content-length", 0)) > room:
            raise too_large
        with path.open("wb") as file:
            async for chunk in http.stream():
                if (size := size + len(chunk)) > room:
                    raise too_large
                await asyncio.to_thread(file.write, chunk)
            file.flush()
            await asyncio.to_thread(os.fsync, file.fileno())
    except ClientDisconnect:
        raise HTTPException(499, "The client hung up.") from None
    except OSError as error:
        raise HTTPException(507, f"The upload could not be saved: {error.strerror}.") from None
    if not size:
        raise InvalidInput("The file is empty.")
    return size


@router.get("")
def list_imports(lyra: Lyra, account: Who, limit: Limit = 100, cursor: str | None = None) -> Page:
    older = [tuple_(imports.c.created_at, imports.c.id) < decode_cursor(cursor)] if cursor else []
    with lyra.store.read() as db:
        found = records.where(db, account, *older, limit=limit + 1)
    return Page(
        imports=[Import.of(record, lyra) for record in found[:limit]],
        next_cursor=cursor_after(found, limit, lambda row: (row.created_at, row.id)),
    )


@router.post("/project")
async def make_project(body: NewProject, lyra: Lyra, account: Who) -> Gathered:
    """Give a category, or the results of a search, to a project. It is started if need be."""
    now = await asyncio.to_thread(lyra.now, account)
    choice = gathering.Choice(body.category, body.query, body.top_k)
    made = await lyra.gathering.gather(account, body.name, choice, now)
    return Gathered(**made._asdict())


@router.post("/{import_id}/extract")
def extract_facts(
    import_id: str, lyra: Lyra, account: Who, body: Consent | None = None
) -> Extraction:
    """How many calls a model needs to read its chats for facts. With `confirm`, they are made."""
    calls, backends = lyra.library.extracting.estimate(account, import_id)
    if started := bool(body and body.confirm and calls):
        lyra.library.extracting.start(account, import_id)
    return Extraction(calls=calls, backends=backends, started=started)


@router.get("/{import_id}")
def get_import(import_id: str, lyra: Lyra, account: Who) -> Logged:
    with lyra.store.read() as db:
        record = records.get(db, account, import_id)
    log = [{"what": what, "reason": reason} for what, reason in record.log]
    return Logged(**vars(Import.of(record, lyra)), log=log)


@router.delete("/{import_id}")
def remove_import(import_id: str, lyra: Lyra, account: Who) -> Deleted:
    """With its chats and documents, and all that was made from them."""
    note = lyra.voice_warning(account, *lyra.library.contents(account, import_id))
    lyra.library.remove(account, import_id)
    return Deleted(id=import_id, note=note)
