"""Runs commands on a Dask cluster, with retries: the driver of `ossa corpus render --scheduler`.

The program carries a copy of this file and runs it alone, so it imports nothing of Ossa's. A task
is `subprocess.run` itself, so neither the scheduler nor a worker needs a package beyond Dask.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from distributed import Client, Future, as_completed


@dataclass(frozen=True)
class Attempt:
    """The end of one try of a command."""

    command: int  #: Its place among the commands.
    error: str  #: Empty if it succeeded.
    final: bool  #: False if it is now being tried again.


def error_of(future: Future[subprocess.CompletedProcess[bytes]]) -> str:
    try:
        done = future.result()
    except Exception as error:  # It did not start, or it outlived too many workers.
        return f"{type(error).__name__}: {error}"
    if done.returncode == 0:
        return ""
    last_words = done.stderr.decode(errors="replace").strip().splitlines()[-1:]
    return ": ".join([f"exit code {done.returncode}", *last_words])


def run_commands(
    client: Client, commands: Sequence[Sequence[str]], retries: int = 3
) -> Iterator[Attempt]:
    """Runs each list of arguments on some worker, in this working folder, until it succeeds.

    Dask itself moves the work of a worker that dies. A command may therefore run twice, even at the
    same time, and must be safe to repeat.
    """
    tries: dict[object, tuple[int, int]] = {}

    def submit(command: int, retries_left: int) -> Future[subprocess.CompletedProcess[bytes]]:
        future: Future[subprocess.CompletedProcess[bytes]] = client.submit(
            subprocess.run,
            list(commands[command]),
            cwd=os.getcwd(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            pure=False,
        )
        tries[future.key] = command, retries_left
        return future

    running = as_completed([submit(index, retries) for index in range(len(commands))])
    for future in running:
        if client.status != "running":
            raise ConnectionError("the scheduler has gone")
        command, retries_left = tries.pop(future.key)
        error = error_of(future)
        # Or Dask would run it again if the worker that holds its result died.
        future.release()
        final = not error or retries_left == 0
        if not final:
            running.add(submit(command, retries_left - 1))
        yield Attempt(command, error, final)


def main(job_file: str) -> None:
    """Prints a line of JSON for each attempt."""
    job = json.loads(Path(job_file).read_text(encoding="utf-8"))
    with Client(job["scheduler"]) as client:
        for attempt in run_commands(client, job["commands"], job["retries"]):
            print(json.dumps(vars(attempt)), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
