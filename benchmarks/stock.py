"""Serve the stock page. Its settings are Streamlit's defaults, less those that reach outside."""

import sys
from pathlib import Path

from tests.support.server import serving

COMMAND = (
    *(sys.executable, "-m", "streamlit", "run", "stock_page.py"),
    *("--server.headless=true", "--server.address=127.0.0.1"),
    *("--browser.gatherUsageStats=false", "--logger.hideWelcomeMessage=true", "--server.port"),
)


def serving_stock():
    return serving(COMMAND, cwd=Path(__file__).parent)
