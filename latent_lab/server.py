"""What the server does besides running pages: it serves our JavaScript, and warms up."""

import gc
import gzip
import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route
from threadpoolctl import threadpool_limits

from latent_lab.share import invite
from latent_lab.theme import WEB

SCRIPTS = {path.name: path for path in WEB.glob("*.js")} | {
    "plotly.js": Path(str(files("plotly") / "package_data" / "plotly.min.js"))
}


@cache
def _packed(name: str) -> tuple[bytes, str]:
    body = SCRIPTS[name].read_bytes()
    return gzip.compress(body, 6), f'"{hashlib.sha256(body).hexdigest()[:16]}"'


@cache
def _katex_name() -> str:
    """Streamlit ships KaTeX with its fonts and styles, under a name that changes with the build."""
    return next(Path(str(files("streamlit") / "static/static/js")).glob("rehype-katex.*.js")).name


def script(request: Request) -> Response:
    name = request.path_params["name"]
    if name == "katex.js":
        return RedirectResponse(f"../static/js/{_katex_name()}")
    if name not in SCRIPTS:
        return Response(status_code=404)
    body, tag = _packed(name)
    headers = {"ETag": tag, "Cache-Control": "no-cache"}
    if request.headers.get("If-None-Match") == tag:
        return Response(status_code=304, headers=headers)
    return Response(body, 200, headers | {"Content-Encoding": "gzip"}, "text/javascript")


def share(request: Request) -> Response:
    link = request.query_params.get("link", "")
    try:
        invitation = invite(link, st.get_option("server.address") or "")
    except ValueError:
        return Response(status_code=400)
    return JSONResponse(asdict(invitation))


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # Visitors share the cores; small matrices only lose time to BLAS threads.
    threadpool_limits(1)
    # Streamlit collects garbage after every run. Frozen, the imported modules are not searched.
    gc.freeze()
    yield


ROUTES = [
    Route("/{base:path}_lab/share", share),
    Route("/{base:path}_lab/{name}", script),
]
MIDDLEWARE: list[Middleware] = []
