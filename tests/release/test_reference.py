"""What is generated from the command definitions."""

import shutil
import subprocess

import pytest
from conftest import ROOT


def test_the_manual_has_the_reference_of_this_build(ossa):
    message = "run: build/bin/ossa reference > docs/reference.md"
    assert (ROOT / "docs/reference.md").read_text() == ossa("reference").stdout, message


def test_every_example_uses_only_flags_that_its_command_has(ossa):
    for command in ossa.json("reference")["commands"]:
        names = {name for option in command["options"] for name in option["names"]}
        used = {word for word in command["example"].split() if word.startswith("-")}
        assert used <= names | {"--json", "--threads"}, command["name"]


ASK = {
    "bash": 'source ./script; COMP_WORDS=(ossa "$@"); COMP_CWORD=$#; _ossa ossa "${@: -1}"; '
    'echo "${COMPREPLY[@]}"',
    "zsh": 'compadd() { print -l -- ${(M)@:#$PREFIX*}; }; words=(ossa "$@"); CURRENT=$#words; '
    "PREFIX=$words[-1]; _ossa() { source ./script; }; _ossa",
    "fish": 'source ./script; complete -C "ossa $argv"',
}


@pytest.mark.parametrize("shell", ASK)
def test_a_shell_completes_commands_and_their_own_flags(ossa, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (ossa.folder / "script").write_text(ossa("completions", shell).stdout)

    def offered(*words):
        line = [shell, "-c", ASK[shell], "--" if shell == "fish" else shell, *words]
        return subprocess.run(line, cwd=ossa.folder, capture_output=True, text=True).stdout.split()

    assert offered("reta") == ["retarget"]
    assert offered("corpus", "pl") == ["plan"]
    assert offered("mocap", "a.mp4", "--from") == ["--from-landmarks"]
    assert offered("convert", "--from") == []
