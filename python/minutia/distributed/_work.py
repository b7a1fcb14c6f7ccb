"""What the workers run. Any of it may be cut short, or run twice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from minutia._native import DedupeRow, ShortList, Template, extract_many
from minutia.distributed._folder import Block, digest, write
from minutia.errors import CheckpointError, Error, FileError, MalformedError
from minutia.results import Pair
from minutia.typing import OpenOptions


def _stamp(path: str) -> bytes:
    try:
        status = Path(path).stat()
    except OSError:
        return b""
    return f"{status.st_size} {status.st_mtime_ns}".encode()


def _digest_of_read(stamps: dict[int, bytes], unread: Iterable[int]) -> str:
    return digest(stamps[id] for id in sorted(stamps.keys() - unread))


def extract(
    block: Block, ids: range, paths: Sequence[str], options: OpenOptions, threads: int
) -> int:
    """Makes a block, unless it is finished. It gives the number of files."""
    stamps = dict(zip(ids, map(_stamp, paths), strict=True))
    if receipt := block.receipt():
        if receipt.inputs != _digest_of_read(stamps, receipt.unread):
            raise CheckpointError(
                f"a file from {paths[0]} to {paths[-1]} has changed since it was extracted; "
                f"remove {block.stem}.json to extract that block again"
            )
        if not any(stamps[id] for id in receipt.unread):
            return len(ids)
    extracted = extract_many(paths, return_errors=True, threads=threads, **options)
    outcomes = dict(zip(ids, extracted, strict=True))
    unread = [id for id, outcome in outcomes.items() if isinstance(outcome, FileError)]
    block.save_paths(paths)
    block.save(
        {id: outcome for id, outcome in outcomes.items() if isinstance(outcome, Template)},
        _digest_of_read(stamps, unread),
        [(id, str(outcome)) for id, outcome in outcomes.items() if isinstance(outcome, Error)],
        unread,
    )
    return len(ids)


def search(block: Block, options: dict[str, Any], probes: Sequence[Template]) -> list[ShortList]:
    gallery = block.load()
    return [gallery.search_part(probe, **options) for probe in probes]


@dataclass(frozen=True)
class Step:
    """How far the row of the block at `place` has come. A finished one has its `pairs`."""

    place: int
    remaining: int
    pairs: list[Pair[int]]


@dataclass(frozen=True)
class Deduplication:
    """A row for each block, which meets itself and then each later one, with a checkpoint each."""

    blocks: Sequence[Block]
    sizes: Sequence[int]
    checkpoints: Path
    fpir: float | None
    min_score: float | None
    threads: int

    def step(self, place: int) -> Step:
        """Takes a row one block further than its checkpoint."""
        checkpoint = self.checkpoints / f"{self.blocks[place].stem.name}.row"
        row = _resumed(checkpoint)
        if row is None or row.remaining:
            row = self._advanced(place, row)
            write(checkpoint, row.to_bytes())
        return Step(place, row.remaining, [] if row.remaining else row.pairs())

    def _advanced(self, place: int, row: DedupeRow | None) -> DedupeRow:
        block = self.blocks[place].load()
        if row is None:
            return DedupeRow(
                block,
                later=sum(self.sizes[place + 1 :]),
                population=sum(self.sizes),
                fpir=self.fpir,
                min_score=self.min_score,
                threads=self.threads,
            )
        other, remaining = len(self.sizes), row.remaining
        while remaining > 0:
            other -= 1
            remaining -= self.sizes[other]
        return row.after(block, self.blocks[other].load(), threads=self.threads)


def _resumed(checkpoint: Path) -> DedupeRow | None:
    try:
        return DedupeRow.from_bytes(checkpoint.read_bytes())
    # A damaged checkpoint costs only its work.
    except (FileNotFoundError, MalformedError):
        return None
