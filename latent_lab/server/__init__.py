"""What the server does besides running pages."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.routing import Route
from streamlit import net_util
from threadpoolctl import threadpool_limits

from latent_lab import second_core
from latent_lab.server.files import our_script, streamlit_file
from latent_lab.server.share import invitation_for
from latent_lab.server.uploads import UploadQueue
from latent_lab.server.warm_up import prepare_pages

# `base` is the sub-path that the app may be served under.
ROUTES = [
    Route("/{base:path}_lab/share", invitation_for),
    Route("/{base:path}_lab/{name}", our_script),
    Route("/{base:path}static/js/{name}", streamlit_file),
]
MIDDLEWARE = [Middleware(UploadQueue)]


def keep_to_this_machine() -> None:
    """Undo two defaults of our libraries that would leak."""
    # Starlette would write an upload of over 1 MB to a temporary file. 0 means never.
    MultiPartParser.spool_max_size = 0
    # A websocket from an unknown origin would make Streamlit ask other hosts for our address.
    for look_up in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, look_up, lambda: None)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    keep_to_this_machine()
    # Visitors share the cores; small matrices only lose time to BLAS threads.
    threadpool_limits(1)
    # A full collection stops every visitor for 0.1 s. By default a class would cause one every 4 s.
    gc.set_threshold(10_000, 10, 20)
    prepare_pages()
    yield
    second_core.stop()
