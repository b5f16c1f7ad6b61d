"""The web application: the page's own files, and one address for each thing that it asks of the desk."""

import json
import re
from collections.abc import Awaitable, Callable
from importlib.resources import files
from itertools import batched

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from trigpoint.corpus.errors import TrigpointError
from trigpoint.workbench.desk import Desk
from trigpoint.workbench.fields import Fields
from trigpoint.workbench.job import Json
from trigpoint.workbench.saving import Conflict, StaleFile

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?")  # any port, since SSH may forward another
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_LINES_AT_ONCE = 1_000


def application(desk: Desk) -> Starlette:
    def answer(work: Callable[[], Response]) -> Response:
        try:
            with desk.lock:
                return work()
        except TrigpointError as error:
            problem = {"message": str(error), "isStale": isinstance(error, StaleFile)}
            return JSONResponse(problem, 409 if isinstance(error, Conflict) else 400, _HEADERS)

    def call(method: Callable[[Fields], Json]) -> Route:
        async def endpoint(request: Request) -> Response:
            body = await request.body()
            return await run_in_threadpool(answer, lambda: JSONResponse(method(_fields(body)), headers=_HEADERS))

        return Route(f"/api/{method.__name__}", endpoint, methods=["POST"])

    def hits(query: str) -> Response:
        lines = desk.found(query, afresh=False).csv_lines()
        chunks = map("".join, batched(lines, _LINES_AT_ONCE, strict=False))
        return StreamingResponse(chunks, headers=_HEADERS, media_type="text/csv")

    routes = [
        *map(call, (desk.describe, desk.reload, desk.listing, desk.view, desk.edit, desk.revert, desk.search)),
        Route("/hits.csv", lambda request: answer(lambda: hits(request.query_params.get("query", "")))),
        # Only these names are known, so no request is ever turned into a path.
        *(
            Route("/" + file.name.removesuffix("index.html"), _constant(file.read_bytes(), _TYPES[kind]))
            for file in (files("trigpoint.workbench") / "page").iterdir()
            if (kind := file.name.rpartition(".")[2]) in _TYPES
        ),
    ]
    return Starlette(routes=routes, middleware=[Middleware(_guarded)])


def _guarded(app: ASGIApp) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        refusal = PlainTextResponse("The workbench answers only its own page, on this computer.", 403)
        await (app if _is_own(Headers(scope=scope), scope) else refusal)(scope, receive, send)

    return guard


def _is_own(headers: Headers, scope: Scope) -> bool:
    """The host rules out DNS rebinding. Other sites may link to the page, but not frame it or ask anything of it."""
    host, is_visit = headers.get("host", ""), scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
    return (
        bool(_LOOPBACK.fullmatch(host))
        and headers.get("origin", f"http://{host}") == f"http://{host}"
        and (is_visit or headers.get("sec-fetch-site", "none") in ("none", "same-origin"))
        and (scope["method"] != "POST" or headers.get("content-type", "").startswith("application/json"))
    )


def _fields(body: bytes) -> Fields:
    try:
        values = json.loads(body)
        json.dumps(values, ensure_ascii=False).encode()  # half a surrogate pair could not be quoted in an answer
    except ValueError, RecursionError:
        values = None
    if not isinstance(values, dict):
        raise TrigpointError("the request is not a JSON object")
    return Fields(values)


def _constant(content: bytes, media_type: str) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        return Response(content, headers=_HEADERS, media_type=media_type)

    return endpoint
