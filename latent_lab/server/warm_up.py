"""Do before the first visitor arrives what would otherwise keep them waiting."""

import gc
import pkgutil
import threading
from importlib import import_module

import latent_core
import latent_lab
from latent_lab import second_core
from latent_lab.course import COURSE, load_script
from latent_lab.stage.answer import answer


def prepare_pages() -> None:
    for package in (latent_core, latent_lab):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    scripts = [load_script(entry) for entry in COURSE]
    gc.freeze()  # later collections need not search all those modules

    def draw_every_page() -> None:
        for script in scripts:
            if hasattr(script, "draw"):
                answer(script.draw, {})
        second_core.start()

    threading.Thread(target=draw_every_page, daemon=True).start()
