"""The system's Chromium and Firefox, which can reach nothing but this machine."""

import json
import os
import re
import shutil
import signal
import subprocess

import pytest

ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture(scope="module")
def chromium():
    api = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=[ONLY_LOOPBACK, "--no-proxy-server"]
        )
        api.expect.set_options(timeout=60_000)
        yield browser
        browser.close()


@pytest.fixture
def tab(chromium):
    with chromium.new_context() as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """The system's Firefox, through Mozilla's own driver, as Playwright needs a patched one."""
    driver = pytest.importorskip("marionette_driver.marionette")
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed")
    profile = tmp_path_factory.mktemp("firefox")
    preferences = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    )
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    environment = os.environ | {"HOME": str(profile), "MOZ_CRASHREPORTER_DISABLE": "1"}
    with subprocess.Popen(
        command,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            port = next(
                int(found[1])
                for line in process.stdout
                if (found := re.search(r"Listening on port (\d+)", line))
            )
            browser = driver.Marionette("127.0.0.1", port)
            browser.start_session()
            browser.timeout.implicit = 60
            yield browser
            browser.delete_session()
        finally:
            os.killpg(process.pid, signal.SIGKILL)
