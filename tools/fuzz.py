"""Runs the libFuzzer target on each of our parsers, under sanitizers."""

from __future__ import annotations

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.sanitize import compile_sanitized
from tools.shell import JOBS, ROOT, TaskError, run

FORMATS = (
    *("glb", "gltf", "bvh", "fbx", "obj", "mtl", "ply", "stl", "npy", "npz", "mhclo"),
    *("image", "wav", "trc", "landmarks", "cameras", "toml", "scene", "tsv"),
)
FOLDER = ROOT / "build-sanitize"
#: Larger inputs make runs slow and find little more.
MAX_BYTES = 1 << 16


def add_real_seeds(name: str, work: Path) -> None:
    """Adds the small files of this format under OSSA_DATA, and the buffers that glTF may name."""
    if "OSSA_DATA" not in os.environ:
        return
    endings = {"glb": (".glb", ".vrm", ".vrma")}.get(name, (f".{name}",))
    for number, path in enumerate(sorted(Path(os.environ["OSSA_DATA"]).rglob("*"))):
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            continue
        if path.suffix.lower() in endings:
            shutil.copyfile(path, work / "seeds" / f"real-{number}")
        elif name == "gltf" and path.suffix == ".bin":
            shutil.copyfile(path, work / path.name)


def add_manual_seeds(work: Path) -> None:
    """Adds the settings files that the manual and the examples show."""
    pages = "".join(it.read_text(encoding="utf-8") for it in sorted(ROOT.glob("docs/*.md")))
    texts = re.findall(r"```toml\n(.*?)```", pages, re.DOTALL)
    texts += [it.read_text(encoding="utf-8") for it in sorted(ROOT.glob("examples/*/*.toml"))]
    for number, text in enumerate(texts):
        (work / "seeds" / f"manual-{number}").write_text(text, encoding="utf-8")


def fuzz_format(name: str, seconds: int) -> None:
    """The corpus grows from run to run. A finding is saved beside it, and ends the run."""
    work = FOLDER / "runs" / name
    for folder in ("corpus", "seeds"):
        (work / folder).mkdir(parents=True, exist_ok=True)
    for seed in (ROOT / "fuzz" / "seeds").glob(f"{name}-*"):
        shutil.copy(seed, work / "seeds")
    add_real_seeds(name, work)
    if name in ("toml", "scene"):
        add_manual_seeds(work)
    patience_s = 200 if name == "scene" else 20  # Each member of a cast is rehearsed.
    print(f"fuzz: {name} for {seconds} s", flush=True)
    run(
        FOLDER / "bin" / "ossa-fuzz",
        f"--input={work / 'input'}.{name}",
        f"-artifact_prefix={work}{os.sep}",
        f"-max_total_time={seconds}",
        f"-max_len={MAX_BYTES}",
        f"-timeout={patience_s}",
        "-rss_limit_mb=2048",
        "-verbosity=0",
        "-print_funcs=0",
        "-print_final_stats=1",
        work / "corpus",
        work / "seeds",
        env={
            "ASAN_OPTIONS": "allow_addr2line=1",  # names in stack traces, without llvm-symbolizer
            "UBSAN_OPTIONS": "print_stacktrace=1",
        },
    )


def fuzz(names: list[str], seconds: int) -> None:
    """Fuzzes the named formats, or all of them, as many at a time as there are cores."""
    if unknown := [name for name in names if name not in FORMATS]:
        raise TaskError(f"cannot fuzz {', '.join(unknown)}; the formats are {', '.join(FORMATS)}")
    compile_sanitized("sanitize", "ossa-fuzz")

    def breaks(name: str) -> bool:
        try:
            fuzz_format(name, seconds)
        except TaskError:
            return True
        return False

    chosen = names or FORMATS
    with ThreadPoolExecutor(JOBS) as pool:
        failed = [name for name, broke in zip(chosen, pool.map(breaks, chosen)) if broke]
    if failed:
        raise TaskError(f"fuzzing broke {', '.join(failed)}; the inputs are in {FOLDER / 'runs'}")
