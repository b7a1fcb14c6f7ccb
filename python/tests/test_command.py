import os
import signal
import subprocess
import sys
from pathlib import Path

from prints import named, save, template

import minutia

COMMAND = Path(sys.executable).with_name("minutia")


def run(*words):
    return subprocess.run(words, capture_output=True, text=True, check=False)


def test_the_command_comes_with_the_package():
    first, second, *_ = save(Path(os.fsdecode(b"not utf-8 \xff")), named())
    score, decision, *_ = run(COMMAND, "compare", first, second).stdout.split()
    assert (float(score), decision) == (round(template(0).score(template(0, 1)), 2), "match")
    assert run(sys.executable, "-m", "minutia", "--version").stdout.split() == [
        "minutia",
        minutia.__version__,
    ]
    failed = run(COMMAND, "compare", "missing.png", "missing.png")
    assert (failed.returncode, "missing.png" in failed.stderr) == (2, True)


def test_ctrl_c_ends_the_command():
    os.mkfifo("pipe")
    with subprocess.Popen([COMMAND, "extract", "pipe"]) as process, Path("pipe").open("wb"):
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT


def test_importing_the_package_loads_no_other():
    loaded = "import sys, minutia; print({'numpy', 'PIL', 'distributed'} & set(sys.modules))"
    assert run(sys.executable, "-c", loaded).stdout == "set()\n"


def test_without_dask_the_error_names_the_extra():
    hidden = "import sys; sys.modules['distributed'] = None; import minutia.distributed"
    assert "extra [distributed]" in run(sys.executable, "-c", hidden).stderr
