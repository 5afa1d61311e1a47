import socket
from types import SimpleNamespace

import pytest
import segno

from latent_lab import launcher
from latent_lab.server import share

PICTURE = "/fa-em?seed=3&w=1.5,-2"


@pytest.fixture
def adapters(monkeypatch):
    """Describe a machine's network. Nothing is ever sent to these addresses."""

    def describe(**addresses):
        stats = {name: SimpleNamespace(isup=name != "unplugged") for name in addresses}
        entries = {
            name: [SimpleNamespace(family=socket.AF_INET, address=address)]
            for name, address in addresses.items()
        }
        monkeypatch.setattr(share.psutil, "net_if_stats", lambda: stats)
        monkeypatch.setattr(share.psutil, "net_if_addrs", lambda: entries)

    return describe


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::1]", "0.0.0.0"])
def test_the_lecturers_link_becomes_one_for_the_room(adapters, host):
    adapters(lo="127.0.0.1", docker0="192.0.2.1", unplugged="192.0.2.2", wlan0="192.0.2.3")
    invitation = share.invite(f"http://{host}:8501{PICTURE}", "0.0.0.0")
    assert invitation.link == f"http://192.0.2.3:8501{PICTURE}"
    expected = segno.make(invitation.link, micro=False, error="L")
    assert invitation.code == expected.svg_data_uri(light="white", omitsize=True)
    assert "192.0.2.1" in invitation.advice


def test_a_private_server_says_how_to_share():
    invitation = share.invite(f"http://127.0.0.1:8501{PICTURE}", "127.0.0.1")
    assert not invitation.code
    assert "--host 0.0.0.0" in invitation.advice


def test_a_machine_on_no_network_says_so(adapters):
    adapters(lo="127.0.0.1")
    assert "no network" in share.invite(f"http://localhost{PICTURE}", "0.0.0.0").advice


def test_an_address_behind_a_proxy_is_kept():
    link = f"https://lab.example/course{PICTURE}"
    invitation = share.invite(link, "127.0.0.1")
    assert invitation.link == link
    assert invitation.code.startswith("data:image/svg+xml")


def test_an_enormous_link_goes_as_text():
    assert "too long" in share.invite("https://lab.example/?" + "p" * 4000, "").advice


def test_the_launcher_is_private_unless_told_otherwise(adapters):
    adapters(lo="127.0.0.1", wlan0="192.0.2.3")
    assert launcher.addresses(launcher.parse([]).host, 80, "") == ["http://127.0.0.1:80"]
    assert launcher.addresses("0.0.0.0", 80, "lab/")[1:] == ["http://192.0.2.3:80/lab"]


def test_a_port_in_use_gets_a_sentence():
    with (
        launcher.listen("127.0.0.1", 0) as taken,
        pytest.raises(SystemExit, match="another --port"),
    ):
        launcher.listen(*taken.getsockname())
