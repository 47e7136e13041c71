"""Claims about time and memory, which the benchmarks derive."""

from __future__ import annotations

from collections.abc import Iterator

from bench.claims.claim import claim, rows
from bench.claims.lab import Lab

PAGE = "docs/benchmarks.md"


@claim(
    PAGE,
    "| Retarget 599 frames | {time} ms | Blender | {ratio} |",
    "README.md",
    "| {time} ms; headless Blender takes {ratio} times as long",
    needs="data time",
)
def retarget_speed(lab: Lab) -> list[float]:
    """Refuted if Blender's retarget comes nearer to ours."""
    report = lab.bench("retarget")
    return [report.time("ossa", "ms"), report.ratio("Blender")] * 2


@claim(
    PAGE,
    "| FBX to GLB | {time} ms | Blender | {ratio} | | | | Assimp | {ratio} | "
    "| | | ufbx, loading alone | {ratio} |",
    needs="data time",
)
def convert_speed(lab: Lab) -> list[float]:
    """Refuted if a peer's time over ours is another."""
    report = lab.bench("convert")
    peers = ("Blender", "Assimp", "ufbx, load alone")
    return [report.time("ossa", "ms"), *map(report.ratio, peers)]


@claim(
    PAGE,
    "as weighted | {time} µs | A scalar loop | {ratio} | | | | The same, vectorised by the "
    "compiler | {ratio} |",
    "four influences on each | {time} µs | A scalar loop | {ratio} |",
    "dual quaternions | {time} µs | A scalar loop | {ratio} |",
    needs="data time",
)
def skin_speed(lab: Lab) -> Iterator[float]:
    """Refuted if plain loops come nearer to the skinner."""
    report = lab.bench("skin")
    for case in range(3):
        yield from (report.time("ossa", "us", case), report.ratio("scalar loop", case))
        if case == 0:
            yield report.ratio("auto-vectorised")


@claim(
    PAGE,
    "| Check 46 clips of 8,547 vertices | {time} ms | NumPy, `pinch` and `edges` alone | {ratio} |",
    needs="data measure time",
)
def check_speed(lab: Lab) -> list[float]:
    """Refuted if the NumPy measure comes nearer to `check`."""
    report = lab.bench("check")
    return [report.time("ossa", "ms"), report.ratio("NumPy")]


@claim(
    PAGE,
    "| Rig 25,000 vertices | {time} ms, {time} MiB | Blender, weights alone | {ratio} |",
    "| Weights alone for it, whole process | {time} ms | The same | {ratio} |",
    *rows(("Rig 250,000 vertices", "Rig a million vertices"), "{time} s, {time} MiB"),
    needs="data time",
)
def rig_speed(lab: Lab) -> Iterator[float]:
    """Refuted by another time or peak of memory at any of the three sizes."""
    report = lab.bench("rig")
    yield from (report.time("ossa", "ms"), report.mib("ossa"), report.ratio("Blender"))
    yield from (report.time("ossa", "ms", 1), report.ratio("Blender", 1))
    for size in (2, 3):
        yield from (report.time("ossa", "s", size), report.mib("ossa", size))


@claim(
    PAGE,
    "with face shapes | {time}, {time} and {time} ms |",
    "| A new identity, once loaded | {time} ms | Python `anny`, one at a time | {ratio} | "
    "| | | The same, 64 at a time | {ratio} |",
    needs="anny time",
)
def body_speed(lab: Lab) -> Iterator[float]:
    """Refuted if the Python package comes nearer."""
    report = lab.bench("body")
    yield from (report.time(it, "ms") for it in ("plain", "four morphs", "face shapes", "ossa"))
    yield from (report.ratio(f"anny, {count} at once") for count in (1, 64))


@claim(
    PAGE,
    "| Register one design as a morph | {time} s |",
    "| Fit one garment to a body with five morphs | {time} s |",
    needs="data anny time",
)
def fitting_speed(lab: Lab) -> list[float]:
    """Refuted if `morph` or `dress` takes another time."""
    return [lab.bench("morph").time("base_male", "s"), lab.bench("dress").time("mh_casual", "s")]


@claim(PAGE, "one item changed | {time}, {time} and {time} s |", needs="data anny time")
def build_speed(lab: Lab) -> Iterator[float]:
    """Refuted if the cache saves less."""
    report = lab.bench("build")
    return (report.time(it, "s") for it in ("cold", "nothing changed", "one item changed"))


@claim(PAGE, "| `ossa --version` | {time} ms |", needs="time")
def startup_speed(lab: Lab) -> list[float]:
    """Refuted if the program is slower to start."""
    return [lab.bench("startup").time("ossa", "ms")]


AFTER_RIGGING = ("retarget", "check", "convert")
#: The table's rows: a size, on the first of its rows alone, and a command.
GROWN = [
    ("" if row else size, command)
    for size, commands in (
        ("A million vertices", ("rig", *AFTER_RIGGING)),
        *((it, AFTER_RIGGING) for it in ("An hour of motion", "1,000 clips", "502 joints")),
    )
    for row, command in enumerate(commands)
]
GROWTH = "| {time} s | {ratio} | {time} MiB | {ratio} |"


@claim(PAGE, " ".join(f"| {size} | `{it}` {GROWTH}" for size, it in GROWN), needs="data time")
def growth(lab: Lab) -> Iterator[float]:
    """Refuted if time or memory grows by another factor at ten times the size."""
    report, commands = lab.bench("growth"), [command for _, command in GROWN]
    for row, command in enumerate(commands):
        nth = commands[:row].count(command)
        yield from (report.time(command, "s", nth), report.ratio(command, nth))
        yield from (report.mib(command, nth), report.number(command, "# times the memory", nth))


@claim(PAGE, "review | {time}, {time} and {time} times its length |", needs="data pose time")
def capture_speed(lab: Lab) -> Iterator[float]:
    """Refuted if capture takes another share of the video's length."""
    return map(lab.bench("mocap").ratio, ("best, 15 s", "fast, 15 s", "best with a review"))


@claim(
    PAGE,
    "| Sample one pose of 65 joints | {time} µs | three.js | {ratio} |",
    "one whole performer | {time} and {time} µs |",
    "with foot IK | {time} ms |",
    needs="data time",
)
def performer_speed(lab: Lab) -> Iterator[float]:
    """Refuted if three.js comes nearer, or a frame takes another time."""
    report = lab.bench("perform")
    yield from (report.time("ossa", "us"), report.ratio("three.js"))
    yield from (report.time(it, "us") for it in ("retargeted live", "performer"))
    yield report.time("two threads", "ms")


@claim(
    PAGE,
    *rows(
        ("Plan 800,000 images", "Audit them, decoding 23,000 identities"), "{time} s, {time} MiB"
    ),
    needs="data anny time",
)
def corpus_speed(lab: Lab) -> Iterator[float]:
    """Refuted by another time or peak of memory at the full size."""
    report = lab.bench("corpus")
    for step in ("plan", "audit"):
        yield from (report.time(step, "s"), report.mib(step))


@claim(
    PAGE,
    "`path` | {time}, {time} and {time} images a second |",
    "`lit` | {time} images a second | Cycles, colour alone | {ratio} |",
    needs="data anny time",
)
def shooting_speed(lab: Lab) -> Iterator[float]:
    """Refuted by another rate on any rung, or if Cycles comes nearer."""
    report = lab.bench("shoot")
    yield from (report.number(it, "# images/s") for it in ("labels", "flat", "path", "lit"))
    yield report.number("Cycles", "#x the lit")
