import re
import subprocess
import sys
from pathlib import Path

import pytest
from prints import image, named, save

ROOT = Path(__file__).parents[2]
TEXTS = [ROOT / "README.md", ROOT / "python/README.md", *sorted(ROOT.glob("docs/*.md"))]
SNIPPET = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = {str(path.relative_to(ROOT)): SNIPPET.findall(path.read_text()) for path in TEXTS}


def run(script):
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("page", [page for page, snippets in PAGES.items() if snippets])
def test_a_pages_snippets_run_one_after_another(page):
    save(Path(), {"a": image(1), "b": image(1, 1)})
    save(Path("prints"), named())
    Path("page.py").write_text("\n".join(PAGES[page]))
    run("page.py")


def test_the_manual_has_snippets():
    assert PAGES["docs/python.md"]
    assert PAGES["docs/distributed.md"]


def test_the_attendance_example():
    example = ROOT / "python/examples/attendance.py"
    assert len(example.read_text().splitlines()) < 25
    assert run(example).splitlines() == [
        "cy: bad capture: too faint; press more firmly, or moisten the finger",
        "eve: already enrolled as ann",
        "in: ['bob']",
        "enrolled: ['ann']",
        "in: ['ann']",
        "in: []",
    ]
