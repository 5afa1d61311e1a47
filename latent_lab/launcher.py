"""The `latent-lab` command."""

import argparse
import runpy
import threading
import webbrowser

import uvicorn
from streamlit.web.bootstrap import load_config_options

from latent_lab.paths import SITE


def main() -> None:
    parser = argparse.ArgumentParser(prog="latent-lab", description="Serve Latent Lab.")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the whole network")
    parser.add_argument("--port", type=int, default=8501)
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    options = parser.parse_args()

    app = runpy.run_path(str(SITE / "app.py"))["app"]
    load_config_options({"server.address": options.host, "server.port": options.port})
    address = f"http://{options.host}:{options.port}"
    print(f"Latent Lab is at {address}", flush=True)
    if not options.no_browser:
        threading.Timer(1, webbrowser.open, [address]).start()
    # Served by uvicorn directly, a drag's round trip is several times shorter than under
    # `streamlit run`, whose sockets hold small packets back.
    uvicorn.run(
        app, host=options.host, port=options.port, log_level="warning", ws_per_message_deflate=False
    )


if __name__ == "__main__":
    main()
