"""Errors as responses: in OpenAI's shape under /v1, and as `{detail}` elsewhere."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from lyra.errors import Conflict, InvalidInput, LyraError, NotFound

_STATUS = {InvalidInput: 400, NotFound: 404, Conflict: 409}
_MOST_PROBLEMS = 10


def status_of(error: LyraError) -> int:
    return next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 503)


def openai_error(status: int, message: str, param: str | None = None) -> dict[str, Any]:
    kind = "server_error" if status >= 500 else "invalid_request_error"
    return {"error": {"message": message, "type": kind, "param": param, "code": None}}


def error_response(
    path: str, status: int, detail: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    body = openai_error(status, detail) if path.startswith("/v1/") else {"detail": detail}
    return JSONResponse(body, status, headers)


def install(api: FastAPI) -> None:
    @api.exception_handler(LyraError)
    async def foreseen(request: Request, error: LyraError) -> JSONResponse:
        return error_response(request.scope["path"], status_of(error), str(error))

    @api.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> JSONResponse:
        return error_response(request.scope["path"], error.status_code, error.detail, error.headers)

    @api.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        # Without the input itself, which may be huge.
        problems = [
            {key: problem[key] for key in ("loc", "msg", "type")}
            for problem in error.errors()[:_MOST_PROBLEMS]
        ]
        if not request.scope["path"].startswith("/v1/"):
            return JSONResponse({"detail": problems}, 422)
        names = [".".join(map(str, problem["loc"][1:])) or "body" for problem in problems]
        message = "; ".join(f"{n}: {p['msg']}" for n, p in zip(names, problems, strict=True))
        return JSONResponse(openai_error(400, message, names[0]), 400)
