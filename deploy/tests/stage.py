"""Runs containers' commands as plain processes, each on a loopback address of its own.

Only addresses, host names and the paths of volumes are changed. Linux alone routes all of 127/8.
"""

import json
import os
import random
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
DAYMARCH = os.environ["DAYMARCH"]
NATS_SERVER = os.environ["NATS_SERVER"]
# The password starts as a number would, which a NATS configuration is quick to misread.
SECRETS = {"DAYMARCH_CLUSTER_SECRET": "a secret for tests", "DAYMARCH_NATS_PASSWORD": "12k4e5f"}


def output(*command: str | Path, env: dict[str, str] | None = None) -> str:
    """What a command prints. It must succeed."""
    ran = subprocess.run(
        command,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert ran.returncode == 0, f"{command} has failed:\n{ran.stdout}{ran.stderr}"
    return ran.stdout


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True, timeout=120, check=False).returncode == 0


def dockerfile(instruction: str) -> str:
    """The argument of the last such instruction."""
    text = (ROOT / "deploy/Dockerfile").read_text()
    return str(re.findall(rf"^{instruction} (.*)", text, re.MULTILINE)[-1])


@dataclass
class Container:
    name: str
    address: str
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    # From a path within the container to a file or folder outside.
    mounts: dict[str, Path] = field(default_factory=dict)


class Stage(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        network = f"127.{random.randrange(1, 255)}.{random.randrange(255)}"
        self.addresses = (f"{network}.{host}" for host in range(1, 255))
        # What the deployment's DNS would answer.
        self.hosts: dict[str, list[str]] = {}
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def tearDown(self) -> None:
        for name in list(self.processes):
            self.kill(name)

    def volume(self, name: str) -> Path:
        path = self.folder / "volumes" / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def certificate(self, addresses: list[str]) -> Path:
        """A folder with tls.crt, which signs itself, and tls.key."""
        folder = self.volume("tls")
        names = ",".join(f"IP:{address}" for address in addresses)
        output(
            *("openssl", "req", "-x509", "-nodes"),
            *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"),
            *("-subj", "/CN=daymarch", "-addext", "basicConstraints=critical,CA:FALSE"),
            *("-addext", f"subjectAltName={names}"),
            *("-out", folder / "tls.crt", "-keyout", folder / "tls.key"),
        )
        return folder

    def daymarch(self, arguments: list[str]) -> list[str]:
        """The command of a container of our own image."""
        self.assertEqual(json.loads(dockerfile("ENTRYPOINT")), ["daymarch"])
        return [DAYMARCH, *arguments]

    def localized(self, text: str, container: Container) -> str:
        def resolved(host: re.Match[str]) -> str:
            self.assertIn(host[0], self.hosts, f"{container.name} names an unknown host")
            return self.hosts[host[0]][0]

        text = re.sub(r"\b(0\.0\.0\.0|127\.0\.0\.1)(?=:)", container.address, text)
        return re.sub(r"(?:(?<=://)|(?<=@))[a-z][a-z0-9.-]*(?=:\d+(?![\w@]))", resolved, text)

    def argument(self, text: str, container: Container) -> str:
        if not text.startswith("/"):
            return self.localized(text, container)
        mount = next((path for path in container.mounts if Path(text).is_relative_to(path)), None)
        assert mount, f"{container.name} has no volume for {text}"
        outside = container.mounts[mount] / Path(text).relative_to(mount)
        if outside.suffix != ".conf":
            return str(outside)
        copy = self.volume(container.name) / outside.name
        copy.write_text(self.localized(outside.read_text(), container))
        return str(copy)

    def start(self, container: Container) -> None:
        program, *arguments = container.command
        command = [shutil.which(program) or program]
        command += [self.argument(text, container) for text in arguments]
        environment = {
            name: self.argument(value, container) for name, value in container.environment.items()
        }
        if program == DAYMARCH:
            # A wrong flag stops the program, but it would pass over a wrong variable.
            known = re.findall(r"DAYMARCH_\w+", output(DAYMARCH, arguments[0], "--help"))
            ours = {name for name in environment if name.startswith("DAYMARCH_")}
            self.assertLessEqual(ours, set(known))
        with (self.folder / f"{container.name}.log").open("w") as log:
            self.processes[container.name] = subprocess.Popen(
                command, env=environment, cwd=self.folder, stdout=log, stderr=log
            )

    def stop(self, name: str) -> None:
        process = self.processes.pop(name)
        process.terminate()
        self.assertEqual(process.wait(timeout=60), 0)

    def kill(self, name: str) -> None:
        process = self.processes.pop(name)
        process.kill()
        process.wait()

    def eventually(self, what: str, holds: Callable[[], object]) -> None:
        """Polls while every process runs. The limit only turns a hang into a failure."""
        limit = time.monotonic() + 120
        while not holds():
            for name, process in self.processes.items():
                log = self.folder / f"{name}.log"
                assert process.poll() is None, f"{name} has ended:\n{log.read_text()}"
            assert time.monotonic() < limit, f"gave up waiting for {what}"
            time.sleep(0.1)


@dataclass
class Host:
    """The command line, with the host's token."""

    server: str
    data: Path
    options: tuple[str | Path, ...] = ()

    def run(self, *arguments: str | Path) -> Any:
        token = (self.data / "admin.token").read_text()
        environment = {"DAYMARCH_SERVER": self.server, "DAYMARCH_TOKEN": token}
        return json.loads(output(DAYMARCH, *arguments, "--json", *self.options, env=environment))

    def create(self, name: str = "c") -> None:
        scenario = ROOT / "tests/system/scenarios/plains.toml"
        self.run("campaign", "create", scenario, "--name", name)

    def play(self, name: str = "c") -> int:
        """Asks for a reach, and plays a turn, whose number it gives."""
        assert self.run("reach", name, "1")
        return int(self.run("campaign", "resolve", name)["turn"])
