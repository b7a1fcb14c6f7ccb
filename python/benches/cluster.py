"""Times a deduplication on one and on two local workers, and projects it to large collections.

It makes distinct templates from the training prints of `$MINUTIA_DATA`, and needs two idle cores.
"""

import argparse
import math
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import rust
from distributed import Client, LocalCluster

from minutia import Gallery, Template
from minutia.distributed import Collection
from minutia.results import Pair

# Prints, and cores.
PROJECTIONS = [(10**7, 256), (10**8, 4096)]


class Run(NamedTuple):
    seconds: float
    # Of each worker.
    processor_seconds: list[float]
    pairs: list[Pair[int]]


def distinct_templates(count: int, folder: Path) -> list[Template]:
    subprocess.run(rust.command("gallery", count, folder / "distinct.gallery"), check=True)
    gallery = Gallery.open(folder / "distinct.gallery")
    return [gallery[id] for id in range(count)]


def timed_dedupe(collection: Collection, workers: int) -> Run:
    cluster = LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        before, start = client.run(time.process_time), time.perf_counter()
        pairs = collection.dedupe(client)
        seconds, after = time.perf_counter() - start, client.run(time.process_time)
    return Run(seconds, [after[worker] - before[worker] for worker in before], pairs)


def print_projections(seconds_per_pair: float) -> None:
    for prints, cores in PROJECTIONS:
        core_days = math.comb(prints, 2) * seconds_per_pair / 86_400
        print(
            f"projection: {prints:,} prints take {core_days:,.0f} core days, "
            f"or {core_days / cores:.1f} days on {cores} cores"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--templates", type=int, default=50_000)
    parser.add_argument("--block-size", type=int, default=5_000)
    args = parser.parse_args()
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        templates = distinct_templates(args.templates, Path(folder))
        for workers in 1, 2:
            # In the same folder, the second run would resume the first.
            own = Path(folder, str(workers))
            collection = Collection.from_templates(templates, own, block_size=args.block_size)
            runs.append(timed_dedupe(collection, workers))
    one, two = runs
    if one.pairs != two.pairs:
        raise SystemExit("one worker and two found different pairs")
    print(f"seconds for the same {len(one.pairs):,} pairs")
    print(f"{'':16}{'one worker':>12}{'two':>8}{'ratio':>8}")
    for name, alone, shared in [
        ("by the clock", one.seconds, two.seconds),
        ("busiest worker", max(one.processor_seconds), max(two.processor_seconds)),
    ]:
        print(f"{name:16}{alone:12.1f}{shared:8.1f}{shared / alone:8.2f}")
    seconds_per_pair = sum(one.processor_seconds) / math.comb(args.templates, 2)
    print(
        f"a block of {args.block_size:,} against another takes "
        f"{seconds_per_pair * args.block_size**2:.2f} s, or {1e6 * seconds_per_pair:.3f} us a pair"
    )
    print_projections(seconds_per_pair)


if __name__ == "__main__":
    main()
