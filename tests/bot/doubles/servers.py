"""Real `triage serve` processes, and waiting for them without counting on their speed."""

import json
import os
import subprocess
import sys
import time

from tests.bot.doubles.fake import SECRET, key_pair
from tests.bot.doubles.world import APP_ID

DASHBOARD_TOKEN = "a-dashboard-token-for-tests"


def wait_for(condition, what, seconds=300, every=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting for {what}"
        time.sleep(every)
    return result


def app_environment(api_url, folder):
    """No address in it, and none that it leaves to a default, lies beyond loopback."""
    key = folder / "app.pem"
    key.write_text(key_pair()[0])
    return {
        "GITHUB_API_URL": api_url,
        "TRIAGE_APP_ID": str(APP_ID),
        "TRIAGE_PRIVATE_KEY_FILE": str(key),
        "TRIAGE_WEBHOOK_SECRET": SECRET,
        "TRIAGE_WRITE_LIMITS": "99999,99999",
        "TRIAGE_DASHBOARD_TOKEN": DASHBOARD_TOKEN,
        "TRIAGE_ATTACHMENT_HOSTS": api_url.split("/")[2],
    }


class Server:
    def __init__(self, environment, log_file, port=0):
        self.log_file = log_file
        with log_file.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "triage", "serve", "--port", str(port)],
                env={**os.environ, **environment},
                stdout=log,
                stderr=log,
            )
        try:
            self.url = wait_for(self._address, "the server to listen")
        except BaseException:
            self.kill()
            raise
        self.port = int(self.url.rpartition(":")[2])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def log(self, event=None):
        whole_lines = self.log_file.read_text().split("\n")[:-1]
        return [line for line in map(json.loads, whole_lines) if event in (None, line["event"])]

    def _address(self):
        assert self.process.poll() is None, self.log_file.read_text()
        return next((line["address"] for line in self.log("listening")), None)
