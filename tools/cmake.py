"""Configures and compiles build/."""

from tools.shell import BUILD, JOBS, ROOT, run


def configure(preset: str) -> None:
    """Configures build/ unless it is already set up for this preset, as it is now defined."""
    record = BUILD / "preset.txt"
    wanted = f"{preset}\n{(ROOT / 'CMakePresets.json').read_text()}"
    if not record.exists() or record.read_text() != wanted:
        run("cmake", "--preset", preset, "--log-level=WARNING", "-Wno-unused-cli")
        record.write_text(wanted)


def compile_targets(preset: str, *targets: str) -> None:
    configure(preset)
    chosen = ["--target", *targets] if targets else []
    run("cmake", "--build", BUILD, "--parallel", str(JOBS), *chosen)
