"""Times a deduplication on one and on two local workers, and projects it to large collections.

It makes distinct templates from the training prints of `$MINUTIA_DATA`, and needs two idle cores.
"""

import argparse
import math
import subprocess
import tempfile
import time
from pathlib import Path

import rust
from distributed import Client, LocalCluster

from minutia import Gallery, Template
from minutia.distributed import Collection
from minutia.results import Pair

# Prints, and cores.
PROJECTIONS = [(10**7, 256), (10**8, 4096)]


def distinct_templates(count: int, folder: Path) -> list[Template]:
    subprocess.run(rust.command("gallery", count, folder / "distinct.gallery"), check=True)
    gallery = Gallery.open(folder / "distinct.gallery")
    return [gallery[id] for id in range(count)]


def timed_dedupe(collection: Collection, workers: int) -> tuple[float, float, list[Pair[int]]]:
    """Seconds by the clock, the workers' processor seconds, and the pairs."""
    cluster = LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        start, used = time.perf_counter(), sum(client.run(time.process_time).values())
        pairs = collection.dedupe(client)
        seconds = time.perf_counter() - start
        return seconds, sum(client.run(time.process_time).values()) - used, pairs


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
    pair_count, runs = math.comb(args.templates, 2), []
    with tempfile.TemporaryDirectory() as folder:
        templates = distinct_templates(args.templates, Path(folder))
        for workers in 1, 2:
            # In the same folder, the second run would resume the first.
            own = Path(folder, str(workers))
            collection = Collection.from_templates(templates, own, block_size=args.block_size)
            seconds, used, pairs = timed_dedupe(collection, workers)
            print(f"workers {workers}: {seconds:.1f} s, {used:.1f} s of processor time", flush=True)
            runs.append((seconds, used / pair_count, pairs))
    (one, seconds_per_pair, pairs), (two, _, pairs_of_two) = runs
    if pairs != pairs_of_two:
        raise SystemExit("one worker and two found different pairs")
    print(f"two workers take {two / one:.2f} of one's time, and find the same {len(pairs)} pairs")
    print(
        f"a block of {args.block_size:,} against another takes "
        f"{seconds_per_pair * args.block_size**2:.2f} s, or {1e6 * seconds_per_pair:.3f} us a pair"
    )
    print_projections(seconds_per_pair)


if __name__ == "__main__":
    main()
