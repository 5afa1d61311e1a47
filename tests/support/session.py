"""A browser tab, reduced to Streamlit's websocket protocol."""

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


class Session:
    """One websocket. `run` asks for a script run and returns the elements that it drew."""

    def __init__(self, port):
        self.port = port
        self.page_hash = self.id = ""

    async def __aenter__(self):
        self.socket = await connect(
            f"ws://127.0.0.1:{self.port}/_stcore/stream",
            subprotocols=["streamlit"], max_size=None, compression=None,
            open_timeout=60, proxy=None,
        )  # fmt: skip
        return self

    async def __aexit__(self, *error):
        await self.socket.close()

    async def run(self, **client_state):
        await self.socket.send(BackMsg(rerun_script=client_state).SerializeToString())
        deltas = []
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            kind = message.WhichOneof("type")
            if kind == "new_session":
                self.id = message.new_session.initialize.session_id
            elif kind == "navigation":
                self.page_hash = message.navigation.page_script_hash
            elif kind == "delta" and message.delta.HasField("new_element"):
                if message.delta.new_element.HasField("exception"):
                    raise RuntimeError("the page showed an exception")
                deltas.append(message.delta)
            elif kind == "script_finished":
                return deltas
