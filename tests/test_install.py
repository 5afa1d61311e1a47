"""Installed from a wheel or a git URL, the command serves every page from any folder."""

import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from latent_lab.course import COURSE
from latent_lab.stage.answer import OUR_FAULT
from tests.support.server import serving
from tests.support.session import Session

ROOT = Path(__file__).parents[1]


def pip(command, *arguments):
    offline = ("--quiet", "--no-deps", "--no-build-isolation", "--no-index")
    subprocess.run([sys.executable, "-m", "pip", command, *offline, *arguments], check=True)


async def open_deep_link(port, entry):
    async with Session(port) as session:
        parts = [d.new_element.bidi_component for d in await session.run(page_name=entry.address)]
    assert any(part.id.endswith(f"above-{entry.address}") for part in parts), entry
    stages = [part.bytes for part in parts if part.component_name == "latent_lab_stage"]
    assert stages, entry
    assert not any(OUR_FAULT.encode() in stage for stage in stages), entry


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_command(source, tmp_path):
    site = tmp_path / "site"
    if source == "wheel":
        pip("wheel", "--wheel-dir", tmp_path, ROOT)
        pip("install", "--target", site, *tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        pip("install", "--target", site, f"git+{ROOT.as_uri()}")
    else:
        pytest.skip("this is not a git checkout")
    assert {path.name for path in site.iterdir() if "-" not in path.name} == {
        "bin", "latent_core", "latent_lab",
    }  # fmt: skip

    command = (site / "bin/latent-lab", "--no-browser", "--port")
    environment = os.environ | {"PYTHONPATH": str(site)}
    with serving(command, cwd=tmp_path, env=environment) as server, ThreadPoolExecutor(1) as pool:
        for entry in reversed(COURSE):  # in a thread, as Playwright may own this one's event loop
            pool.submit(asyncio.run, open_deep_link(server.port, entry)).result()
        sockets = psutil.Process(server.pid).net_connections()
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert list(site.glob("latent_lab/site/pages/**/*.md"))
