"""The address that a class can reach, and a link to it as a QR code."""

import ipaddress
import socket
from dataclasses import asdict, dataclass
from urllib.parse import urlsplit

import psutil
import segno
import streamlit as st
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

EVERY_INTERFACE = ("0.0.0.0", "::", "")
LONGEST_LINK = 1500  # characters; a denser code cannot be scanned from a seat
# Adapters that lead to containers, virtual machines and VPNs, not to the room.
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "tailscale")


@dataclass(frozen=True)
class Invitation:
    link: str
    code: str  # the QR code as a data: address, or "" when it would lead nowhere
    advice: str


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, likeliest first. Nothing is sent to find them."""
    running = {name for name, adapter in psutil.net_if_stats().items() if adapter.isup}
    found = [
        (name.lower().startswith(VIRTUAL), ipaddress.IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: (pair[1].is_link_local, pair[0]))
    return [str(address) for _, address in found if not address.is_loopback]


def is_this_machine_only(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def invite(link: str, listening_on: str) -> Invitation:
    """Turn the link in a visitor's address bar into one that works for the whole room."""
    parts = urlsplit(link)
    advice = "It opens this picture as it is now. Uploads and recordings are never in a link."
    if is_this_machine_only(parts.hostname or ""):
        if listening_on not in EVERY_INTERFACE:
            return Invitation(
                link,
                "",
                "Only this computer can open this link. For a QR code that phones on your network "
                "can use, start the app with: latent-lab --host 0.0.0.0",
            )
        hosts = network_addresses()
        if not hosts:
            return Invitation(link, "", "This computer is on no network. Join the class's Wi-Fi.")
        link = parts._replace(netloc=hosts[0] + (f":{parts.port}" if parts.port else "")).geturl()
        advice += " Phones must be on the same network as this computer."
        if hosts[1:]:
            advice += f" Its other addresses: {', '.join(hosts[1:])}."
    if len(link) > LONGEST_LINK:
        return Invitation(link, "", "This link is too long for a QR code. Send it as text.")
    code = segno.make(link, micro=False, error="L")
    return Invitation(link, code.svg_data_uri(light="white", omitsize=True), advice)


def invitation_for(request: Request) -> Response:
    try:
        invitation = invite(request.query_params["link"], st.get_option("server.address") or "")
    except (KeyError, ValueError):
        return Response(status_code=400)
    return JSONResponse(asdict(invitation))
