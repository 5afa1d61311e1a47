"""JavaScript, compressed once and served from memory: a class fetches it all at the same moment."""

import gzip
import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from latent_lab.theme import WEB
from latent_lab.work import shared

OURS = {path.name: path for path in WEB.glob("*.js")} | {
    "plotly.js": Path(str(files("plotly") / "package_data" / "plotly.min.js"))
}
STREAMLITS = {path.name: path for path in Path(str(files("streamlit"))).glob("static/static/js/*")}
_ready: dict[Path, tuple[bytes, str]] = {}


async def our_script(request: Request) -> Response:
    name = request.path_params["name"]
    if name == "katex.js":
        return RedirectResponse(f"../static/js/{_katex_name()}")
    return await _send(request, OURS.get(name), "no-cache")


async def streamlit_file(request: Request) -> Response:
    """Streamlit would send these uncompressed. Their names change with their content."""
    path = STREAMLITS.get(request.path_params["name"])
    return await _send(request, path, "public, immutable, max-age=31536000")


async def _send(request: Request, path: Path | None, caching: str) -> Response:
    if path is None:
        return Response(status_code=404)
    if path not in _ready:
        _ready[path] = await run_in_threadpool(_packed, path)
    body, tag = _ready[path]
    headers = {"ETag": tag, "Cache-Control": caching}
    if request.headers.get("If-None-Match") == tag:
        return Response(status_code=304, headers=headers)
    return Response(body, 200, headers | {"Content-Encoding": "gzip"}, "text/javascript")


@shared(64)
def _packed(path: Path) -> tuple[bytes, str]:
    body = path.read_bytes()
    return gzip.compress(body, 4), f'"{hashlib.sha256(body).hexdigest()[:16]}"'


@cache
def _katex_name() -> str:
    """Streamlit ships KaTeX with its fonts and styles, under a name that changes with the build."""
    return next(name for name in STREAMLITS if name.startswith("rehype-katex."))
