"""Uploads take turns, so that a whole class sending files at once cannot exhaust the memory."""

import asyncio
import time

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from latent_lab import memory

BYTES_AT_ONCE = 256 * 2**20
LONGEST_WAIT = 300  # seconds in the queue
LONGEST_SILENCE = 30  # seconds; a phone that left the Wi-Fi gives up its place


class UploadQueue:
    """While an upload waits, its bytes stay with the sender and the page shows it as under way."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.arriving = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self.app(scope, receive, send)

        async def receive_in_time() -> Message:
            try:
                return await asyncio.wait_for(receive(), LONGEST_SILENCE)
            except TimeoutError:
                return {"type": "http.disconnect"}

        size = min(int(Headers(scope=scope).get("content-length", BYTES_AT_ONCE)), BYTES_AT_ONCE)
        deadline = time.monotonic() + LONGEST_WAIT
        while self.arriving + size > BYTES_AT_ONCE or memory.is_overflowing():
            if time.monotonic() > deadline:
                return await PlainTextResponse(memory.FULL, 503)(scope, receive, send)
            await asyncio.sleep(0.1)
        self.arriving += size
        try:
            await self.app(scope, receive_in_time, send)
        finally:
            self.arriving -= size
