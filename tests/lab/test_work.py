import threading
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

from latent_lab import work


def test_a_class_asking_together_computes_once():
    calls = []

    @work.shared(2)
    def slow(seed):
        calls.append(seed)
        time.sleep(0.05)
        return seed * 2

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(slow, [3] * 8)) == [6] * 8
    assert calls == [3]
    for seed in (4, 5, 3):
        slow(seed)
    assert calls == [3, 4, 5, 3]  # the cache is bounded


def test_a_second_heavy_job_waits_in_sight(monkeypatch):
    told_to_wait, order = threading.Event(), []
    bar = Mock(progress=lambda done, text: "waiting" in text and told_to_wait.set())
    monkeypatch.setattr(work, "get_script_run_ctx", Mock())
    monkeypatch.setattr(work.st, "progress", lambda *shown: bar)

    def second():
        with work.heavy_work("Second"):
            order.append("second")

    with ThreadPoolExecutor(1) as pool, work.heavy_work("First"):
        pool.submit(second)
        assert told_to_wait.wait(30)
        order.append("first")
    assert order == ["first", "second"]
