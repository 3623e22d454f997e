"""One tab of Chromium or Firefox, with the back/forward cache on: the `tab` fixture.

Playwright turns that cache off, and cannot drive a stock Firefox. So both sit behind the few calls of Tab.
"""

import json
import socket
import subprocess
import time
from contextlib import ExitStack, suppress

import pytest
from playwright.sync_api import Error as PlaywrightError

from testbed import needs
from testbed.servers import wait_until

PATIENCE_SECONDS = 30
FIREFOX_PREFERENCES = {
    "marionette.port": 0,  # any free one, which it then writes into the profile
    "network.dns.disabled": True,  # tests use 127.0.0.1, and Firefox should call nobody else
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "dom.ipc.processPrelaunch.enabled": False,
}


class ScriptError(Exception):
    pass


class Tab:
    """A subclass gives run(expression), type_keys(text), press(selector) and delete_cookies()."""

    def wait_for(self, expression):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(ScriptError):  # the page may be changing
                if value := self.run(expression):
                    return value
            time.sleep(0.03)
        pytest.fail(f"{expression} stayed false at {self.run('location.href')}: {self.text()}")

    def go(self, url):
        self._navigate(lambda: self._later(f"location.assign({json.dumps(url)})"))

    def back(self):
        self._navigate(lambda: self._later("history.back()"))

    def reload(self):
        self._navigate(lambda: self._later("location.reload()"))

    def click(self, selector):
        """Click something that leads to another page."""
        self._navigate(lambda: self.press(selector))

    def fill(self, **fields):
        for name, value in fields.items():
            self.run(f"document.querySelector('[name={name}]').value = {json.dumps(value)}")

    def text(self):
        return self.run("document.body.innerText")

    def _later(self, statement):
        self.run(f"void setTimeout(() => {statement})")

    def _navigate(self, start):
        # A mark on the old page. It loses that if the back/forward cache brings it back.
        self.run(
            "(document.documentElement.dataset.old = 1, "
            "addEventListener('pageshow', () => delete document.documentElement.dataset.old))"
        )
        start()
        # Firefox passes through a blank page, which has no <main>, when it changes process.
        self.wait_for(
            "!document.documentElement.dataset.old && document.readyState == 'complete' "
            "&& !document.body.hidden && !!document.querySelector('main')"
        )


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page = page
        self.devtools = page.context.new_cdp_session(page)  # Playwright loses track of a restored page

    def run(self, expression):
        try:
            answer = self.devtools.send("Runtime.evaluate", {"expression": expression, "returnByValue": True})
        except PlaywrightError as error:
            raise ScriptError(error) from None
        if "exceptionDetails" in answer:
            raise ScriptError(answer["result"])
        return answer["result"].get("value")

    def type_keys(self, text):
        self.page.keyboard.type(text)

    def press(self, selector):
        self.run(f"document.querySelector({json.dumps(selector)}).click()")

    def delete_cookies(self):
        self.page.context.clear_cookies()


class FirefoxTab(Tab):
    """Speaks Marionette, in which each message is its length, a colon and JSON."""

    def __init__(self, stream):
        self.stream = stream
        self._receive()  # the greeting
        self.call("NewSession")

    def call(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        *_, error, result = self._receive()
        if error:
            raise ScriptError(error)
        return result

    def run(self, expression):
        return self.call("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def type_keys(self, text):
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self.call("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": keys}])

    def press(self, selector):
        self._later(f"document.querySelector({json.dumps(selector)}).click()")

    def delete_cookies(self):
        self.call("DeleteAllCookies")

    def _receive(self):
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        return json.loads(self.stream.read(int(length)))


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program, profile = needs.program("firefox-esr"), tmp_path_factory.mktemp("firefox")
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in FIREFOX_PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", str(profile)]
    with ExitStack() as stack:
        process = stack.enter_context(
            subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        )
        stack.callback(process.terminate)
        port_file = profile / "MarionetteActivePort"
        port = int(wait_until(lambda: port_file.exists() and port_file.read_text()))
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), 2 * PATIENCE_SECONDS))
        yield FirefoxTab(stack.enter_context(connection.makefile("rwb")))


@pytest.fixture(scope="module")
def caching_chromium(browser):
    with browser.browser_type.launch(
        executable_path=needs.program("chromium"), ignore_default_args=["--disable-back-forward-cache"]
    ) as chromium:
        yield chromium


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    if request.param == "chromium":
        with request.getfixturevalue("caching_chromium").new_context() as context:
            yield ChromiumTab(context.new_page())
        return
    tab = request.getfixturevalue("firefox")
    yield tab
    tab.delete_cookies()
    fresh = tab.call("NewWindow", type="tab")["handle"]
    tab.call("CloseWindow")
    tab.call("SwitchToWindow", handle=fresh)
