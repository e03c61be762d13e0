"""Applies and plans a root module with the real OpenTofu and AWS provider, against moto on loopback."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

STACK = Path(__file__).parents[1] / "integrations/terraform/plan/stack"
# What a pipeline would set, at the base and at the head.
PIPELINE_VARIABLES = {
    "base": {"office": "0.0.0.0/0", "api_token": "plum tree", "partner": "0.0.0.0/1"},
    "head": {"office": "0.0.0.0/0", "api_token": "pear orchard", "partner": "0.0.0.0/1"},
}


@contextmanager
def moto(program):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


class Workspace:
    def __init__(self, tofu, folder, endpoint):
        """`tofu` is in a conda environment, which holds the provider too."""
        self._tofu, self._folder = Path(tofu), folder
        self._environment = {
            "HOME": str(folder),
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_EC2_METADATA_DISABLED": "true",
            # S3 Control puts the account's id before the host. This way, that request reaches moto too.
            **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), endpoint),
        }

    def check_out(self, side):
        shutil.copytree(STACK / side, self._folder, dirs_exist_ok=True)
        self._environment |= {f"TF_VAR_{name}": value for name, value in PIPELINE_VARIABLES[side].items()}
        self.run("init", f"-plugin-dir={self._tofu.parents[1] / 'plugins'}")

    def apply(self, *options):
        self.run("apply", "-auto-approve", *options)

    def plan(self, *options):
        self.run("plan", "-out=plan.bin", *options)
        return json.loads(self.run("show", "-json", "plan.bin"))

    def run(self, *arguments):
        done = subprocess.run(
            [self._tofu, *arguments], cwd=self._folder, env=self._environment, capture_output=True, text=True
        )
        assert not done.returncode, done.stderr
        return done.stdout
