"""A real server, behind a proxy that can be made to fail. DAYMARCH names the binary."""

import os
import subprocess
import tempfile
import threading
import unittest
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPResponse, IncompleteRead
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from secrets import token_urlsafe
from typing import Any, ClassVar
from uuid import uuid4

from daymarch_client import File, Game, connect, file

PREFIX = "/daymarch"
HEARTBEAT = bytes(5)
CROWD = 6000


class Server:
    def __init__(self, data: Path) -> None:
        self.data = data
        self.start()
        self.token = (data / "admin.token").read_text().strip()

    def start(self, *options: str) -> None:
        command = [os.environ["DAYMARCH"], "up", f"--data={self.data}", "--listen=127.0.0.1:0"]
        command += options
        env = {**os.environ, "RUST_LOG": "error"}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env)
        assert self.process.stdout
        self.url = self.process.stdout.readline().split()[-1]

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    def restart(self, *options: str) -> None:
        self.kill()
        self.start(*options)


class Exchange(BaseHTTPRequestHandler):
    """One request to the proxy. The connection is cut as soon as a fault has dealt with it."""

    server: "Proxy"

    def do_POST(self) -> None:
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.method = self.path.rpartition("/")[2]
        self.server.calls.append(self.method)
        faults = self.server.faults[self.method]
        with suppress(OSError):
            if not self.path.startswith(f"{PREFIX}/"):
                self.send_error(404)
            elif len(self.body) > 1 << 20:
                self.send_error(413)
            else:
                (faults.pop(0) if faults else Exchange.relay)(self)

    def ask(self) -> HTTPResponse:
        upstream = HTTPConnection(self.server.upstream.url.removeprefix("http://"))
        headers = {**self.headers, "connection": "close"}
        upstream.request("POST", self.path.removeprefix(PREFIX), self.body, headers)
        return upstream.getresponse()

    def relay(self, messages: int | None = None) -> None:
        """Passes on the answer, or some of a stream's messages. A Watch gets many heartbeats."""
        with closing(self.ask()) as answer:
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                if name.lower() != "transfer-encoding":
                    self.send_header(name, value)
            self.end_headers()
            if self.method != "Watch":
                self.wfile.write(answer.read())
            sent = 0
            with suppress(IncompleteRead):
                while sent != messages and (head := answer.read(5)):
                    self.wfile.write(HEARTBEAT + head + answer.read(int.from_bytes(head[1:])))
                    sent += 1

    def lose_answer(self) -> None:
        with closing(self.ask()) as answer:
            answer.read()

    def hang(self) -> None:
        self.rfile.read()

    def log_message(self, *_: Any) -> None:
        pass


class Proxy(ThreadingHTTPServer):
    """Like nginx, it speaks HTTP/1, serves under a path, and takes requests of up to 1 MiB."""

    def __init__(self, upstream: Server) -> None:
        super().__init__(("127.0.0.1", 0), Exchange)
        self.upstream = upstream
        self.url = f"http://127.0.0.1:{self.server_port}{PREFIX}"
        self.calls: list[str] = []
        self.faults: dict[str, list[Callable[[Exchange], object]]] = defaultdict(list)
        """What is to become of a method's next calls."""
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class CampaignTest(unittest.TestCase):
    """Each test has a new campaign of Medokh, in which `player` has the first seat."""

    server: ClassVar[Server]

    @classmethod
    def setUpClass(cls) -> None:
        cls.server = Server(Path(cls.enterClassContext(tempfile.TemporaryDirectory())))
        cls.addClassCleanup(cls.server.kill)

    def setUp(self) -> None:
        self.proxy = self.enterContext(Proxy(self.server))
        self.addCleanup(self.proxy.shutdown)
        self.retried: list[str] = []
        self.host = connect(server=self.proxy.url, token=self.server.token)
        self.campaign = self.host.create_campaign(name=uuid4().hex, demo="medokh")
        self.master = self.host.using(campaign=self.campaign.name)
        self.player = connect(
            f"{self.proxy.url}/#campaign={self.campaign.name}&token={self.campaign.seats[0].token}",
            on_retry=lambda error: self.retried.append(error.reason),
        )

    def assert_current(self, game: Game) -> None:
        """The copy is what the server would tell a newcomer."""
        snapshot = game.get_snapshot()
        self.assertEqual(game.factions, {each.id: each for each in snapshot.factions})
        self.assertEqual(game.places, {each.id: each for each in snapshot.places})
        self.assertEqual(game.units, {each.id: each for each in snapshot.units})
        for field in ("turn", "seasons", "status", "questions", "messages"):
            self.assertEqual(getattr(game, field), getattr(snapshot, field), field)
        self.assertEqual(game.rules, game.get_rules())
        if game.feed or snapshot.items:
            self.assertEqual(game.feed, game.read_feed(after_number=game.feed[0].number - 1).items)


def crowd() -> File:
    """Edits that add so many units, with such long names, that nothing fits into one message."""
    unit = "faction marches at 3,7 troops regiment=1"
    return file(
        "\n".join(f'add unit u{n} {unit} name "{token_urlsafe(149)}"' for n in range(CROWD))
    )
