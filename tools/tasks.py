"""The commands of `./x`."""

from __future__ import annotations

import argparse
import sys

from tools import environment
from tools.cmake import compile_targets, preset_in_use
from tools.fuzz import FORMATS, fuzz
from tools.lint import lint
from tools.package.tarball import write_tarball
from tools.sanitize import PRESETS, run_sanitized
from tools.shell import BUILD, JOBS, ROOT, TaskError, run

OSSA = BUILD / "bin" / "ossa"


def build(arguments: argparse.Namespace) -> None:
    if arguments.targets:
        environment.ensure_dev_tools()
        compile_targets("dev", *arguments.targets)
    else:
        environment.ensure("core", "helpers", "web")
        compile_targets("release")


def demo(_: argparse.Namespace) -> None:
    environment.ensure("core")
    compile_targets(preset_in_use(otherwise="demo"), "ossa")
    out = BUILD / "demo"
    out.mkdir(exist_ok=True)
    character = out / "mannequin.glb"
    run(OSSA, "make", "builtin:mannequin", "builtin:idle", "builtin:walk", "-o", character)
    step = ["--clip", "walk", "--moments", "0.05,0.19,0.33,0.47,0.61,0.75"]
    run(OSSA, "render", character, *step, "-o", out / "walk.png")
    print(f"The character and its pictures are in {out.relative_to(ROOT)}")
    if preset_in_use(otherwise="demo") == "demo":
        print("`./x build` adds USD, capture, scenes, projects, corpora and the workbench")


def test(arguments: argparse.Namespace) -> None:
    environment.ensure_dev_tools()
    compile_targets("dev")
    variables = environment.anny_variables() if arguments.full else {}
    run("ctest", "--preset", "dev", "--parallel", str(JOBS), env=variables)
    run(
        "python",
        "-m",
        "pytest",
        *(["-m", "full or not full"] if arguments.full else []),
        env=variables,
    )
    if arguments.full:
        for preset in PRESETS:
            run_sanitized(preset)
        fuzz([], seconds=10)


def fuzz_parsers(arguments: argparse.Namespace) -> None:
    fuzz(arguments.formats, arguments.seconds)


def check_style(arguments: argparse.Namespace) -> None:
    environment.ensure_dev_tools()
    compile_targets("dev", "build.ninja")  # brings the compile commands up to date
    lint(arguments.paths, arguments.fix)


def bench(arguments: argparse.Namespace) -> None:
    environment.ensure_dev_tools()
    compile_targets("dev", "all", "ossa_bench")
    with_anny = not arguments.names or "body" in arguments.names
    variables = environment.anny_variables() if with_anny else {}
    run("python", "-m", "bench", *arguments.names, env=variables)


def package(_: argparse.Namespace) -> None:
    print(write_tarball(ROOT / "dist").relative_to(ROOT))


def claims(arguments: argparse.Namespace) -> None:
    environment.ensure_dev_tools()
    compile_targets("dev", *(["ossa"] if arguments.cheap else ["all", "ossa_bench"]))
    flags = [f"--{name}" for name in ("cheap", "write") if getattr(arguments, name)]
    with_anny = not arguments.cheap and "body_speed" in (arguments.names or ["body_speed"])
    variables = environment.anny_variables() if with_anny else {}
    run("python", "-m", "bench.claims", *flags, *arguments.names, env=variables)


def run_tool(arguments: argparse.Namespace) -> None:
    environment.ensure_dev_tools()
    run(*arguments.command)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./x", description="Builds, tests and measures Ossa.")
    verbs = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, task, summary in (
        ("demo", demo, "build, then make a walking character and its pictures"),
        ("build", build, "build build/bin/ossa, or the named CMake targets"),
        ("test", test, "build and run the tests"),
        ("lint", check_style, "run the formatters, linters and type checkers"),
        ("bench", bench, "run the benchmarks"),
        ("claims", claims, "derive the manual's figures again, and fail on drift"),
        ("fuzz", fuzz_parsers, "fuzz the file parsers under sanitizers"),
        ("package", package, "write a relocatable tarball in dist/"),
        ("run", run_tool, "run a program from the development environment"),
    ):
        verbs.add_parser(name, help=summary, description=summary).set_defaults(task=task)
    verb = verbs.choices
    verb["build"].add_argument("targets", nargs="*")
    verb["test"].add_argument("--full", action="store_true", help="add the slow suites")
    verb["lint"].add_argument("--fix", action="store_true", help="apply the formatters")
    verb["lint"].add_argument("paths", nargs="*", help="check only these files or folders")
    verb["bench"].add_argument("names", nargs="*", help="run only these benchmarks")
    verb["claims"].add_argument("names", nargs="*", help="check only these claims")
    verb["claims"].add_argument("--cheap", action="store_true", help="those that need no data")
    verb["claims"].add_argument("--write", action="store_true", help="restate the figures")
    verb["fuzz"].add_argument("formats", nargs="*", help=f"any of {', '.join(FORMATS)}")
    verb["fuzz"].add_argument("--seconds", type=int, default=60, help="for each format (60)")
    verb["run"].add_argument("command", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    try:
        arguments.task(arguments)
    except TaskError as error:
        print(f"x: {error}", file=sys.stderr)
        return 1
    return 0
