"""What a read-only token, or a project's, may call. A route that is not named here is refused."""

from fastapi import HTTPException, Request
from sqlalchemy import Connection

from lyra.agenda.notes import queries as notes
from lyra.agenda.projects import queries as projects
from lyra.errors import NotFound
from lyra.server.access.grant import Grant

_READ_BY_POST = {"/api/recall", "/api/perceive", "/search", "/rag/search"}
_OF_A_PROJECT = {
    *("POST /api/recall", "POST /api/perceive", "GET /api/projects", "GET /api/projects/{project}"),
    "POST /api/projects/{project}/decisions",
    "DELETE /api/projects/{project}/decisions/{part_id}",
    "POST /api/projects/{project}/tasks",
    "PATCH /api/projects/{project}/tasks/{task_id}",
    "DELETE /api/projects/{project}/tasks/{part_id}",
    *("GET /api/notes", "POST /api/notes", "POST /api/notes/{note_id}/append"),
    *(f"{method} /api/notes/{{note_id}}" for method in ("GET", "PATCH", "DELETE")),
    "GET /api/notes/{note_id}/revisions",
    "POST /api/notes/{note_id}/revisions/{number}/restore",
}


def check(db: Connection, grant: Grant, request: Request) -> None:
    method, path = request.method, request.scope["route"].path
    if grant.read_only and method not in ("GET", "HEAD") and path not in _READ_BY_POST:
        raise HTTPException(403, "This token is read-only.")
    if grant.project_id is None:
        return
    if f"{method} {path}" not in _OF_A_PROJECT:
        raise HTTPException(
            403, "This token is limited to one project: its recall, notes, tasks and decisions."
        )
    named = request.path_params
    if "project" in named:
        project_for(db, grant, named["project"])
    if "note_id" in named:
        its = notes.get(db, grant.account, named["note_id"]).project_id
        if its != grant.project_id:
            raise NotFound("No note has that id.")


def project_for(db: Connection, grant: Grant, named: str | None) -> str | None:
    """The id of the project that a request names. With a project's token it is always that one."""
    if grant.project_id is None:
        return projects.get(db, grant.account, named).id if named else None
    found = projects.find(db, grant.account, named or grant.project_id)
    if found is None or found.id != grant.project_id:  # the same answer whether it exists or not
        raise NotFound("This token is limited to another project.")
    return found.id
