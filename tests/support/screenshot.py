"""Headless Chromium for the tests. As a script: `screenshot.py FILE OUT.png [--dark] [--height PIXELS]`."""

import argparse
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright


@contextmanager
def chromium():
    program = shutil.which("chromium")
    assert program, "Chromium is not on PATH; `make setup-tests` installs it."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


def main():
    parser = argparse.ArgumentParser(description="Take a picture of the top of a report.")
    parser.add_argument("file", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--height", type=int, help="default: down to the list of questions, or else the whole page")
    wanted = parser.parse_args()
    with chromium() as browser:
        page = browser.new_page(
            viewport={"width": 1200, "height": 400},
            color_scheme="dark" if wanted.dark else "light",
            device_scale_factor=1.5,
        )
        page.goto(wanted.file.resolve().as_uri())
        bottom = "(document.querySelector('nav') ?? document.body).getBoundingClientRect().bottom + 20"
        clip = {"x": 0, "y": 0, "width": 1200, "height": wanted.height or page.evaluate(bottom)}
        page.screenshot(path=wanted.out, full_page=True, clip=clip)


if __name__ == "__main__":
    main()
