"""`corehill debug` as a real process."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from testbed.servers import PATIENCE_SECONDS, corehill, wait_until

IMP = ";redcode-tiny\n;name Imp\nstep mov 0, 1 ; private remark\n"


@pytest.fixture
def imp(tmp_path):
    (tmp_path / "impé.red").write_text(IMP)
    return tmp_path / "impé.red"


@contextmanager
def debugging(*arguments, **environment):
    """Yields the address that it prints."""
    command = [sys.executable, "-m", "corehill", "debug", *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            assert process.stdout.readline().startswith("Rules: ")
            yield re.search(r"http\S+", process.stdout.readline())[0]
        finally:
            process.terminate()


def get(url, **options):
    return httpx.get(url, timeout=PATIENCE_SECONDS, trust_env=False, **options)


def test_only_the_printed_address_reads_the_files_and_no_data_is_stored(imp, tmp_path):
    with debugging(imp, "--no-browser", COREHILL_DATA=str(tmp_path / "data")) as url:
        assert "private remark" in get(f"{url}report").text
        assert get(f"{url}report").json()["core_size"] == 800
        place = urlsplit(url)
        assert place.hostname == "127.0.0.1"
        for prefix in ("/", "/wrong/", f"{place.path[:-2]}/", "/é/"):
            for route in ("", "report", "replay", "version"):
                assert get(f"http://{place.netloc}{prefix}{route}").status_code == 404
        assert get(f"{url}report", headers={"Host": "elsewhere.invalid"}).status_code == 400
        assert "access-control-allow-origin" not in get(f"{url}report").headers
    assert not (tmp_path / "data").exists()


def test_it_plays_the_match_that_explain_plays(imp):
    with debugging(imp, imp, "--no-browser", "--rounds", 5) as url:
        options = get(f"{url}report").json()["pmars_options"]
    assert f"pmars {options} " in corehill("explain", imp, imp, "--rounds", 5).stdout


@pytest.mark.skipif(os.name == "nt", reason="needs a shell script as the browser")
def test_the_browsers_command_line_holds_no_secret(imp, tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o700)
    with debugging(imp, BROWSER=str(browser)) as url:
        page = tmp_path / urlsplit(wait_until(lambda: opened.exists() and opened.read_text().strip())).path
        assert urlsplit(url).path not in opened.read_text()
        assert url in page.read_text()
        assert page.parent.stat().st_mode & 0o077 == 0
    assert not page.exists()


def test_saving_a_file_returns_to_the_same_round_and_cycle(page, imp):
    expect.set_options(timeout=30_000)
    with debugging(imp, imp, "--no-browser", "--rounds", 5, "--round", 3) as url:
        page.goto(url)
        page.wait_for_selector("[data-turn]", timeout=PATIENCE_SECONDS * 1000)
        page.locator("[data-part=cycle]").fill("40")
        page.locator("[data-part=cycle]").blur()
        page.locator("footer").scroll_into_view_if_needed()
        imp.unlink()
        expect(page.locator("[data-part=refusal]")).to_contain_text("cannot be read")
        imp.write_text("jmp nowhere")
        expect(page.locator("[data-part=refusal]")).to_contain_text("impé.red does not assemble")
        expect(page.locator("[data-part=refusal]")).to_be_in_viewport()
        imp.write_text(IMP.replace("Imp", "Émile").replace("\n", "\r\n"), encoding="utf-16")
        expect(page.locator(".roster")).to_contain_text("Émile")
        expect(page.locator("[data-part=round]")).to_have_value("3")
        expect(page.locator("[data-replay]")).to_have_attribute("data-turn", "80")
    expect(page.locator("[data-part=gone]")).to_be_visible()


@pytest.mark.parametrize(
    ("options", "words"),
    [(["--position", 3], "position must be"), (["--round", 9, "--rounds", 5], "--round")],
)
def test_impossible_options_end_it_with_the_reason(imp, options, words):
    done = corehill("debug", imp, "--no-browser", *options)
    assert (done.returncode, words in done.stderr) == (1, True), done.stderr
