"""Runs `ossa view`, and talks to it as a script would."""

import http.client
import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from conftest import Ossa

LEDGER_HEADING = "time\tvideo\toutcome\treason\tclip\treview\toriginal\tversion\n"


def ledger_line(
    video: str, outcome: str, reason: str = "", clip: str = "", review: str = ""
) -> str:
    return f"2026-03-01T09:30:00Z\t{video}\t{outcome}\t{reason}\t{clip}\t{review}\t\t1\n"


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


@dataclass
class Server:
    url: str
    token: str
    port: int

    def send(self, method: str, path: str, body: Any = None, **headers: str) -> Reply:
        """A path that starts with a slash goes without the token."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        data = json.dumps(body) if isinstance(body, dict) else body
        target = path if path.startswith("/") else f"/{self.token}/{path}"
        connection.request(
            method, target, data, {k.replace("_", "-"): v for k, v in headers.items()}
        )
        response = connection.getresponse()
        reply = Reply(response.status, response.headers, response.read())
        connection.close()
        return reply

    def get(self, path: str, **headers: str) -> Reply:
        return self.send("GET", path, **headers)

    def post(self, path: str, body: Any = None, **headers: str) -> Reply:
        return self.send("POST", path, body, **headers)


@contextmanager
def serving(folder: Path, *arguments: object, browser: bool = False) -> Iterator[Server]:
    command = [
        Ossa.program,
        "view",
        *map(str, arguments),
        "--json",
        *([] if browser else ["--no-open"]),
    ]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            report = json.loads("".join(takewhile(lambda it: it != "}\n", process.stdout)) + "}")
            assert report["ok"], report
            yield Server(report["url"], report["token"], report["port"])
            assert process.poll() is None, "the server has died"
        finally:
            process.terminate()
