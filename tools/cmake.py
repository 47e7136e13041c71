"""Configures and compiles build/."""

from tools.shell import BUILD, JOBS, ROOT, run

RECORD = BUILD / "preset.txt"


def preset_in_use(otherwise: str) -> str:
    return RECORD.read_text().partition("\n")[0] if RECORD.exists() else otherwise


def configure(preset: str) -> None:
    """Configures build/ unless it is already set up for this preset, as it is now defined."""
    wanted = f"{preset}\n{(ROOT / 'CMakePresets.json').read_text()}"
    if not RECORD.exists() or RECORD.read_text() != wanted:
        run("cmake", "--preset", preset, "--log-level=WARNING", "-Wno-unused-cli")
        RECORD.write_text(wanted)


def compile_targets(preset: str, *targets: str) -> None:
    configure(preset)
    chosen = ["--target", *targets] if targets else []
    run("cmake", "--build", BUILD, "--parallel", str(JOBS), *chosen)
