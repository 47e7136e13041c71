"""The benchmarks. Each yields the lines of its report."""

from __future__ import annotations

import importlib.util
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.timing import BenchError, Run, ratio, row, run
from tools.shell import BUILD

HERE = Path(__file__).resolve().parent
OSSA = BUILD / "bin" / "ossa"
OSSA_BENCH = BUILD / "bin" / "ossa_bench"

#: Does a piece of work once. A peer that is not installed has None in place of one.
Job = Callable[[], Run]


@dataclass(frozen=True)
class Setting:
    folder: Path  #: Empty, and removed afterwards.
    data: Path | None  #: Real rigs and clips, if the user has them.
    repeats: int

    def input(self, real: str, builtin: str) -> Path:
        """The real file, or else a built-in part saved in the same format."""
        if self.data:
            return self.data / real
        path = self.folder / (builtin + Path(real).suffix)
        run([OSSA, "convert", f"builtin:{builtin}", "-o", path])
        return path

    def character(self) -> Path:
        return self.input("characters/m2m_male.glb", "mannequin")

    def motion(self) -> Path:
        return self.input("motion/cmu_05_01.bvh", "walk")

    def take_turns(self, jobs: Mapping[str, Job]) -> dict[str, list[Run]]:
        """Runs every job once a round, after one untimed round that fills the file cache."""
        rounds = [{name: job() for name, job in jobs.items()} for _ in range(self.repeats + 1)]
        return {name: [each[name] for each in rounds[1:]] for name in jobs}


def seconds(runs: list[Run]) -> list[float]:
    return [each.seconds for each in runs]


def compare(ours: list[Run], peers: Mapping[str, list[Run]]) -> Iterator[str]:
    yield row("ossa", ours)
    for name, runs in peers.items():
        yield row(name, runs, f"{ratio(seconds(runs), seconds(ours))} Ossa's time")


def race(setting: Setting, ours: Job, peers: Mapping[str, Job | None]) -> Iterator[str]:
    runs = setting.take_turns({"ossa": ours} | {name: job for name, job in peers.items() if job})
    yield from compare(runs.pop("ossa"), runs)
    yield from (f"{name:<20}skipped: not installed" for name in peers if name not in runs)


def writing(output: Path, job: Job) -> Job:
    """The job, checked to leave a file behind: some peers fail with exit code 0."""

    def checked() -> Run:
        output.unlink(missing_ok=True)
        done = job()
        if not output.exists():
            raise BenchError(f"{output.name} was not written: {done.output[-1000:]}")
        return done

    return checked


def ossa(output: Path, *arguments: str | Path) -> Job:
    return writing(output, partial(run, [OSSA, *arguments, "-o", output]))


def blender(output: Path, *arguments: str | Path) -> Job | None:
    if not (program := shutil.which("blender")):
        return None
    # Debian's Blender takes the first Python on PATH for its own, so put the one beside it first.
    path = [str(Path(program).parent), os.environ["PATH"]]
    options = ["--background", "--factory-startup", "--python-exit-code", "1", "--python"]
    command = [
        program,
        *options,
        str(HERE / "blender_jobs.py"),
        "--",
        *map(str, (*arguments, output)),
    ]
    return writing(output, partial(run, command, {**os.environ, "PATH": os.pathsep.join(path)}))


def assimp(output: Path, source: Path) -> Job | None:
    if not (program := shutil.which("assimp")):
        return None
    return writing(output, partial(run, [program, "export", source, output, "-fglb2"]))


def ufbx_load(source: Path) -> Job | None:
    """The load alone, timed inside its process: ufbx is a library, and writes nothing."""
    if not importlib.util.find_spec("ufbx"):
        return None
    return lambda: Run(float(run([sys.executable, HERE / "ufbx_load.py", source]).output), "")


def inner_loops(setting: Setting, pattern: str) -> tuple[dict[str, list[Run]], dict[str, int]]:
    """The processor time of each call in ossa_bench, and how many things the call handles."""
    options = [
        f"--benchmark_filter={pattern}",
        f"--benchmark_repetitions={setting.repeats}",
        "--benchmark_enable_random_interleaving",
        "--benchmark_min_time=0.1s",
        "--benchmark_format=json",
    ]
    report = json.loads(run([OSSA_BENCH, setting.character(), *options]).output)
    runs: dict[str, list[Run]] = {}
    items = {}
    for entry in report["benchmarks"]:
        if entry["run_type"] == "iteration":
            clock = "real_time" if entry["name"].endswith("/real_time") else "cpu_time"
            runs.setdefault(entry["name"], []).append(Run(entry[clock] * 1e-9, ""))
            items[entry["name"]] = round(entry["items"])
    return runs, items


def skin(setting: Setting) -> Iterator[str]:
    runs, items = inner_loops(setting, "^skin")
    for name, weights in (("skin", "as weighted"), ("skin_four", "four influences on every one")):
        yield f"{items[f'{name}/ossa']} vertices with normals, {weights}, one thread"
        peers = {"scalar loop": runs[f"{name}/plain"], "auto-vectorised": runs[f"{name}/tuned"]}
        yield from compare(runs[f"{name}/ossa"], peers)
    yield "as weighted, by dual quaternions"
    yield from compare(runs["skin_dual/ossa"], {"scalar loop": runs["skin_dual/plain"]})
    yield row("the blended rule", runs["skin_blend/ossa"])


def sample(setting: Setting) -> Iterator[str]:
    runs, items = inner_loops(setting, "^(sample|compile)")
    yield f"one pose of {items['sample/ossa']} joints, from {items['compile/ossa']} frames"
    yield from compare(runs["sample/ossa"], {"plain sampler": runs["sample/plain"]})
    yield row("compiling the clip", runs["compile/ossa"])


def retarget(setting: Setting) -> Iterator[str]:
    character, motion, output = setting.character(), setting.motion(), setting.folder / "x.glb"
    onto, source = (
        json.loads(run([OSSA, "info", path, "--json"]).output)["humanoid"]
        for path in (character, motion)
    )
    bone_map = setting.folder / "map.json"
    pairs = {role: [source[role], onto[role]] for role in source if role in onto}
    bone_map.write_text(json.dumps(pairs), encoding="utf-8")
    yield f"{motion.name} onto {character.name}, whole process"
    peer = blender(output, "retarget", character, motion, bone_map)
    yield from race(setting, ossa(output, "retarget", character, motion), {"Blender": peer})


def lengthened(bvh: str, times: int) -> str:
    """A BVH with `times` as many frames: played forward, then back, so that it never jumps."""
    header, frames = re.split(r"(?<=\n)(?=\s*[-+.\d])", bvh, maxsplit=1)
    forward = frames.strip().splitlines()
    # The first frame may be a T-pose, which belongs at the start alone.
    there_and_back = forward[1:] + forward[-2:1:-1]
    count = times * len(forward)
    lines = [forward[0], *(there_and_back[i % len(there_and_back)] for i in range(count - 1))]
    return re.sub(r"Frames:\s*\d+", f"Frames: {count}", header) + "\n".join(lines) + "\n"


def frames(setting: Setting) -> Iterator[str]:
    character, motion = setting.character(), setting.motion()
    jobs = {}
    for times in (1, 10):
        path = setting.folder / f"times_{times}.bvh"
        path.write_text(lengthened(motion.read_text(encoding="utf-8"), times), encoding="utf-8")
        jobs[str(times)] = ossa(setting.folder / "x.glb", "retarget", character, path)
    yield f"{motion.name} onto {character.name}, whole process"
    short, long = setting.take_turns(jobs).values()
    yield row("as it is", short)
    yield row("ten times as long", long, f"{ratio(seconds(long), seconds(short))} the time")


def convert(setting: Setting) -> Iterator[str]:
    source, output = setting.input("characters/rocketbox.fbx", "walk"), setting.folder / "x.glb"
    yield f"{source.name} to GLB, whole process"
    peers = {
        "Blender": blender(output, "convert", source),
        "Assimp": assimp(output, source),
        "ufbx, load alone": ufbx_load(source),
    }
    yield from race(setting, ossa(output, "convert", source), peers)


def startup(setting: Setting) -> Iterator[str]:
    yield "ossa --version, whole process"
    nothing = shutil.which("true")
    peers = {"an empty program": partial(run, [nothing]) if nothing else None}
    yield from race(setting, partial(run, [OSSA, "--version"]), peers)


SUITES: dict[str, Callable[[Setting], Iterator[str]]] = {
    suite.__name__: suite for suite in (skin, sample, retarget, frames, convert, startup)
}


def add_stage_suites() -> None:
    """Each module stage_NAME.py beside this one lists its own benchmarks as `SUITES`."""
    for path in sorted(HERE.glob("stage_*.py")):
        module = importlib.import_module(f"bench.{path.stem}")
        SUITES.update({suite.__name__: suite for suite in module.SUITES})
