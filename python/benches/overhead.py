"""What a call from Python costs beside the same work in Rust, on prints of `$MINUTIA_DATA`."""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import rust

import minutia
from minutia import Template

ROUNDS = 200


def processor_seconds(work: Callable[[], object]) -> float:
    start = time.thread_time()
    work()
    return time.thread_time() - start


def main() -> None:
    data = Path(os.environ["MINUTIA_DATA"]).resolve(strict=True)
    paths = sorted(data.glob("test/fvc2002-db1b/*_[12].png"))
    arrays = [minutia.Image(path).pixels for path in paths]
    templates = minutia.extract_many(paths)
    pairs = [(a, b) for a in templates for b in templates]

    def compare_each() -> None:
        for a, b in pairs:
            a.compare(b)

    # The work here, the Rust side's job, and how many images or pairs that is.
    jobs: dict[str, tuple[Callable[[], object], str, int]] = {
        "from_file": (lambda: list(map(Template.from_file, paths)), "files", len(paths)),
        "from_image": (lambda: list(map(Template.from_image, arrays)), "pixels", len(paths)),
        "extract_many": (lambda: minutia.extract_many(paths), "files", len(paths)),
        "score_matrix": (lambda: minutia.score_matrix(templates), "matrix", len(pairs)),
        "compare": (compare_each, "compare", len(pairs)),
    }
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in jobs}
    with subprocess.Popen(
        rust.command("time", *paths), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        assert peer.stdout is not None
        # In turns, so that both sides meet the same noise.
        for _ in range(ROUNDS):
            for name, (work, job, _) in jobs.items():
                print(job, file=peer.stdin, flush=True)
                times[name].append((float(peer.stdout.readline()), processor_seconds(work)))

    print(f"microseconds an image or a pair, the least of {ROUNDS} rounds")
    print(f"{'':14}{'Rust':>10}{'Python':>10}{'more':>10}{'ratio':>8}")
    for name, (_, _, count) in jobs.items():
        native, python = (1e6 * min(side) / count for side in zip(*times[name], strict=True))
        print(f"{name:14}{native:10.2f}{python:10.2f}{python - native:10.2f}{python / native:8.3f}")


if __name__ == "__main__":
    main()
