"""Set up a private environment in .venv, then use it. It needs only Python 3.11 or newer.

python run.py [--host H] [--port P] [--no-browser]    start the app
python run.py test [pytest's arguments]               run the tests
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install only when the dependencies have changed, so that a later start needs no network."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    receipt = HOME / f"installed{extras}"
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print("Installing into .venv. This happens once, and takes a minute or two.", flush=True)
    venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "-e", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; pip's reason is above.")
    receipt.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets first
        sys.exit("Latent Lab needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install("[test]")
        command = ["pytest", "--numprocesses=2", "--dist=worksteal", *arguments[1:]]
    else:
        install("")
        command = ["latent_lab.launcher", *arguments]
    os.chdir(ROOT)
    if os.name != "nt":
        os.execv(PYTHON, [str(PYTHON), "-m", *command])
    return subprocess.call([PYTHON, "-m", *command])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
