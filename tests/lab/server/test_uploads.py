import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from latent_core import InputError
from latent_lab import memory, server
from latent_lab.server import uploads

MB = 2**20


def run(coroutine):
    # Playwright may own this thread's event loop.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def put(size):
    return {"type": "http", "method": "PUT", "headers": [(b"content-length", str(size).encode())]}


@pytest.fixture
def kept_private(monkeypatch):
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    for look_up in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, look_up, lambda: pytest.fail("it would have looked outside"))
    server.keep_to_this_machine()


def test_many_large_uploads_arrive_a_few_at_a_time():
    arriving, peaks = [], []

    async def app(scope, receive, send):
        arriving.append(scope)
        peaks.append(len(arriving))
        await asyncio.sleep(0.01)
        arriving.pop()

    async def everyone():
        queue = uploads.UploadQueue(app)
        await asyncio.gather(*(queue(put(100 * MB), None, None) for _ in range(7)))

    run(everyone())
    assert (len(peaks), max(peaks)) == (7, 2)


def test_a_silent_sender_gives_up_its_place(monkeypatch):
    monkeypatch.setattr(uploads, "LONGEST_SILENCE", 0.01)
    heard = []

    async def app(scope, receive, send):
        heard.append(await receive())

    queue = uploads.UploadQueue(app)
    run(queue(put(MB), lambda: asyncio.sleep(5), None))
    assert (heard, queue.arriving) == ([{"type": "http.disconnect"}], 0)


def test_a_full_server_takes_nothing_more(monkeypatch):
    memory.require_room()
    monkeypatch.setenv("LATENT_LAB_MEMORY_MB", "1")
    monkeypatch.setattr(uploads, "LONGEST_WAIT", 0)
    with pytest.raises(InputError, match="memory is full"):
        memory.require_room()
    sent = []

    async def send(message):
        sent.append(message)

    run(uploads.UploadQueue(None)(put(MB), None, send))
    assert sent[0]["status"] == 503


@pytest.mark.usefixtures("kept_private")
def test_a_large_upload_never_touches_the_disk():
    head = b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n'

    async def receive():
        return {"type": "http.request", "body": head + bytes(3 * MB) + b"\r\n--b--\r\n"}

    async def parse():
        headers = [(b"content-type", b"multipart/form-data; boundary=b")]
        return await Request({"type": "http", "headers": headers}, receive).form()

    upload = run(parse())["f"]
    assert upload.size == 3 * MB
    assert upload.file.name is None  # a file on disk has a descriptor here


@pytest.mark.usefixtures("kept_private")
def test_an_unknown_origin_is_refused_without_a_look_up():
    assert not is_url_from_allowed_origins("https://elsewhere.example")
