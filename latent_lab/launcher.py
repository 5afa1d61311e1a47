"""The `latent-lab` command."""

import argparse
import runpy
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import streamlit as st
import uvicorn
from streamlit.web.bootstrap import load_config_options

from latent_lab.paths import SITE
from latent_lab.server.share import EVERY_INTERFACE, network_addresses


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="latent-lab", description="Serve Latent Lab.")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the whole network")
    parser.add_argument("--port", type=int, default=8501, help="the default is 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    return parser.parse_args(arguments)


def addresses(host: str, port: int, base: str) -> list[str]:
    """Where to open the app on this computer, and then the addresses to give a class."""
    hosts = ["127.0.0.1", *network_addresses()] if host in EVERY_INTERFACE else [host]
    path = f"/{base.strip('/')}".rstrip("/")
    return [f"http://{f'[{each}]' if ':' in each else each}:{port}{path}" for each in hosts]


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot listen on {host}, port {port}: {error}. Try another --port or --host.")
    # Without this, small packets are held back and a drag's round trip takes 40 ms longer.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def main() -> None:
    options = parse(sys.argv[1:])
    app = runpy.run_path(str(SITE / "app.py"))["app"]
    listener = listen(options.host, options.port)
    port = listener.getsockname()[1]
    load_config_options({"server.address": options.host, "server.port": port})

    here, *shared = addresses(options.host, port, st.get_option("server.baseUrlPath"))
    print(f"Latent Lab is at {here} (Ctrl+C stops it)", flush=True)
    for address in shared:
        print(f"Share with your class: {address}", flush=True)
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=[here], daemon=True).start()
    config = uvicorn.Config(
        app, log_level="warning", ws_per_message_deflate=False, timeout_graceful_shutdown=2
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


if __name__ == "__main__":
    main()
