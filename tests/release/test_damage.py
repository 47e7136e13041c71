"""A kill, a full disk or a read-only folder damages nothing, and the next run succeeds."""

import ctypes
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest
from release.jobs import JOBS, prepare

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits on processes")

#: These are quick, and between them write in every way that there is.
QUICK = {"convert gltf", "render video", "check", "mocap"}
EVERY_JOB = [
    pytest.param(it, marks=[] if it in QUICK else [pytest.mark.full])
    for it in JOBS
    if it != "corpus verify"  # It writes nothing.
]
KILLS = int(os.environ.get("OSSA_KILLS", "4"))


def content_of(folder):
    """All but what is hidden, such as a file that was being staged."""
    names = (it.relative_to(folder) for it in folder.rglob("*") if it.is_file())
    shown = (it for it in names if not any(part.startswith(".") for part in it.parts))
    return {name: (folder / name).read_bytes() for name in shown}


class Job:
    """A command that has run once, and so is known to write `whole` under out/."""

    def __init__(self, ossa, name):
        self.ossa, self.out = ossa, ossa.folder / "out"
        self.words = prepare(ossa, name)
        self.inputs = content_of(self.out)
        if self.out.exists():
            shutil.copytree(self.out, ossa.folder / "before")
        start = time.monotonic()
        assert self.start().wait() in (0, 1)
        self.seconds = time.monotonic() - start
        self.whole = content_of(self.out)
        assert self.whole != self.inputs

    def start(self, prepare_process=None):
        return subprocess.Popen(
            [self.ossa.program, *self.words],
            cwd=self.ossa.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=prepare_process,
        )

    def rewind(self):
        """Leaves an earlier result in the way, unless the job keeps its state there."""
        shutil.rmtree(self.out)
        if self.inputs:
            shutil.copytree(self.ossa.folder / "before", self.out)
        else:
            for name in self.whole:
                (self.out / name).parent.mkdir(parents=True, exist_ok=True)
                (self.out / name).write_text("earlier")
        return content_of(self.out)

    def expect_no_damage(self, earlier):
        now = content_of(self.out)
        assert earlier.keys() <= now.keys()
        for name, content in now.items():
            assert content in (earlier.get(name), self.whole.get(name)), name

    def expect_refusal(self, prepare_process):
        earlier = content_of(self.out)
        process = self.start(prepare_process)
        said = process.communicate()[1]
        assert process.returncode in (1, 2), said
        assert said.strip()
        self.expect_no_damage(earlier)

    def expect_recovery(self):
        process = self.start()
        said = process.communicate()[1]
        assert process.returncode in (0, 1), said
        assert content_of(self.out) == self.whole


def fill_disk():
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


def obey_permissions():
    """Root does not, until it gives up CAP_DAC_OVERRIDE."""
    pr_capbset_drop, cap_dac_override = 24, 1
    ctypes.CDLL(None).prctl(pr_capbset_drop, cap_dac_override)


@pytest.mark.parametrize("name", EVERY_JOB)
def test_nothing_is_lost_and_the_next_run_succeeds(ossa, name):
    job, chance = Job(ossa, name), random.Random(name)
    for _ in range(KILLS):
        earlier = job.rewind()
        process = job.start()
        time.sleep(job.seconds * chance.random() ** 0.3)  # Mostly late, when files are written.
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        job.expect_no_damage(earlier)
    job.expect_recovery()

    job.rewind()
    job.expect_refusal(fill_disk)
    job.expect_recovery()

    job.rewind()
    folders = [job.out, *(it for it in job.out.rglob("*") if it.is_dir())]
    for folder in folders:
        folder.chmod(0o555)
    job.expect_refusal(obey_permissions)
    for folder in folders:
        folder.chmod(0o755)
    job.expect_recovery()
