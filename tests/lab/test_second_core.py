from types import SimpleNamespace

import numpy as np
import pytest

from latent_lab import second_core
from latent_lab.course import COURSE, load_script
from latent_lab.stage import Controls, wire

LESSONS = [entry for entry in COURSE if not entry.address.startswith("your-")]
UNSEEN = {"seed": "987654", "mic1": "2.4,1.9"}  # no other test has filled the caches with these


@pytest.fixture
def started(monkeypatch):
    monkeypatch.setattr(second_core, "_pool", None)
    second_core.start()
    yield second_core._pool
    second_core.stop()


def test_the_pages_slow_functions_can_be_sent_over_there(started, monkeypatch):
    asked = {}

    def submit(run, name, arguments):
        asked[name] = arguments
        return started.submit(run, name, arguments)

    with monkeypatch.context() as watched:
        watched.setattr(second_core, "_pool", SimpleNamespace(submit=submit))
        for entry in LESSONS:
            assert wire.encode(load_script(entry).draw(Controls(UNSEEN)), lambda sound: "")
    assert len(asked) > 10
    name = "page:ica-gaussian-limits.trial"
    there = started.submit(second_core._run, name, asked[name]).result()
    assert all(map(np.allclose, there, second_core._run(name, asked[name])))


def test_the_work_is_done_here_if_the_process_has_died(started):
    for process in list(started._processes.values()):
        process.kill()
    assert second_core.on_second_core(abs)(-3) == 3
