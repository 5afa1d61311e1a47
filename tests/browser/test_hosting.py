"""Real servers on loopback: restarts, a sub-path, and nginx in front of two workers."""

import io
import os
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.support.browser import link_of, readout, settle
from tests.support.server import free_port, serving

ROOT = Path(__file__).parents[2]


def upload_and_listen(page):
    """Needs the page's session, its upload and its sounds to be in one process."""
    wav = io.BytesIO()
    soundfile.write(wav, np.random.default_rng(0).laplace(0, 0.05, 400_000), 16000, format="WAV")
    file = {"name": "hiss.wav", "mimeType": "audio/wav", "buffer": wav.getvalue()}
    page.locator("input[type=file]").first.set_input_files(file)
    track = page.locator("[data-track*=hiss i]").first
    track.locator(".play").click()
    page.wait_for_function("(track) => track.dataset.position > 0.1", arg=track.element_handle())


@pytest.mark.parametrize("cut", ["connection", "server"])
def test_the_picture_comes_back(visit, faults, cut):
    with ExitStack() as running:
        server = running.enter_context(serving())
        page = visit("", root=server.url)
        sockets = []
        page.route_web_socket("**/stream", lambda tab: sockets.append(tab.connect_to_server()))
        page.goto(f"{server.url}/pca-best-line?seed=3&p1=0,0")
        settle(page)
        page.locator("input[data-control=angle]").fill("70")

        running.close() if cut == "server" else sockets[0].close()
        page.locator("[data-handle=p2]").press("Shift+ArrowLeft")  # nobody hears this yet
        if cut == "server":
            running.enter_context(serving(port=server.port))
        settle(page)
        link = link_of(page)
        assert all(f"{name}=" in link for name in ("seed", "p1", "angle", "p2"))
        assert readout(page, "Lost") == readout(visit(link, root=server.url), "Lost")
    faults[:] = [fault for fault in faults if not fault.startswith("console")]  # the outage itself


def test_an_untouched_page_answers_after_a_restart(visit, faults):
    with serving() as server:
        page = visit("pca-best-line", root=server.url)
    page.wait_for_selector("[data-test-connection-state=CONNECTED]", state="detached")
    with serving(port=server.port):
        page.wait_for_selector("[data-test-connection-state=CONNECTED]")
        page.get_by_label("Show both regression lines").check()
        page.get_by_role("img", name="x₂ from x₁").wait_for()
    faults.clear()


def test_under_a_sub_path(visit):
    with serving(env=os.environ | {"STREAMLIT_SERVER_BASE_URL_PATH": "course/lab"}) as server:
        page = visit("pca-3d?k=1", root=f"{server.url}/course/lab")
        assert page.locator(".graph canvas").count()
        assert page.locator(".formula .katex").count()
        page.get_by_text("ICA", exact=True).click()
        page.get_by_role("link", name="The cocktail party").click()
        upload_and_listen(page)
        page.keyboard.press("s")
        page.locator("dialog[open]").wait_for()
        assert "/course/lab/cocktail-party" in page.get_by_label("Link", exact=True).input_value()


def test_streamlit_run_works_in_the_checkout(visit):
    command = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true")
    with serving((*command, "--server.port"), cwd=ROOT) as server:
        assert readout(visit("pca-best-line?angle=0", root=server.url), "Kept")


def test_nginx_spreads_one_address_over_two_workers(visit, tmp_path):
    nginx = shutil.which("nginx") or pytest.skip("nginx is not installed")
    with serving() as first, serving() as second:
        port = free_port()
        site = (ROOT / "deploy/nginx.conf").read_text()
        site = site.replace(":8501", f":{first.port}").replace(":8502", f":{second.port}")
        site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
        folders = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; events {} http {"
            + "".join(f"{name}_temp_path {name};" for name in folders)
            + "log_format routes '$cookie_latent_lab $upstream_addr'; access_log routes routes;"
            + f"{site} }}"
        )
        command = ("sh", "-c", f"exec {nginx} -e stderr -p . -c nginx.conf")
        with serving(command, port=port, cwd=tmp_path) as proxy:
            page = visit("cocktail-party", root=proxy.url)
            upload_and_listen(page)
            for _ in range(40):
                page.context.clear_cookies(name="latent_lab")
                for _ in range(3):
                    assert page.request.get(f"{proxy.url}/_stcore/health").ok

    routes = {tuple(line.split()) for line in (tmp_path / "routes").read_text().splitlines()}
    routes = {(visitor, worker) for visitor, worker in routes if visitor != "-"}
    assert len(routes) == len({visitor for visitor, _ in routes}) == 41
    assert len({worker for _, worker in routes}) == 2
    assert not any((tmp_path / "client_body").iterdir())
