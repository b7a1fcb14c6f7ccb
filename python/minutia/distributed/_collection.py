"""The client's side of a collection."""

import json
import math
import operator
import os
import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Self, Unpack

from distributed import Client, Future

from minutia._native import Gallery, ShortList, Template, extract_many
from minutia.distributed import _work
from minutia.distributed._folder import Block, Manifest, Receipt, digest, library, make_folder
from minutia.distributed._tasks import Tasks
from minutia.errors import CheckpointError, FileWarning, InvalidArgumentError, UnknownIdError
from minutia.results import Hit, Pair
from minutia.typing import AnyPath, OpenOptions, Progress

BLOCK_SIZE = 5_000


class Collection:
    """Templates in blocks, in a `folder` that the client and every worker reach by one path.

    `extract` and `from_templates` make one, and this opens it. A template's id is its place among
    the inputs. Every result is exactly that of one `Gallery` of those templates. In each call,
    `threads` is for one task, and `progress(done, total)` is called as tasks finish.
    """

    def __init__(self, folder: AnyPath) -> None:
        self.folder = Path(folder).absolute()
        self._blocks = Manifest.of(self.folder).blocks(self.folder)

    @classmethod
    def extract(
        cls,
        client: Client,
        paths: Iterable[AnyPath],
        folder: AnyPath,
        *,
        block_size: int = BLOCK_SIZE,
        threads: int = 1,
        progress: Progress | None = None,
        **options: Unpack[OpenOptions],
    ) -> Self:
        """Makes a template of each file, as `Template.from_file` does. Failures are `left_out`.

        The same call goes on from the blocks that are finished. It raises `CheckpointError` if the
        folder holds work on other files, on changed ones, or with other options.
        """
        if isinstance(paths, str | bytes | os.PathLike):
            raise TypeError("expected the paths of the files, not one path")
        files = [str(Path(path).absolute()) for path in paths]
        # Wrong options must not claim the folder.
        extract_many([], threads=threads, **options)
        collection = cls._begun(folder, len(files), block_size, map(os.fsencode, files), options)
        with Tasks[int](client, "extract") as tasks:
            for ids, block in collection._blocks.items():
                own = files[ids.start : ids.stop]
                tasks.submit(partial(_work.extract, block, ids, own, options, threads))
            done = 0
            for count in tasks:
                done += count
                _report(progress, done, len(files))
        if reasons := list(collection.left_out().values()):
            message = f"{len(reasons)} of {len(files)} files are left out, such as {reasons[0]}"
            warnings.warn(message, FileWarning, stacklevel=2)
        return collection

    @classmethod
    def from_templates(
        cls, templates: Iterable[Template], folder: AnyPath, *, block_size: int = BLOCK_SIZE
    ) -> Self:
        """Writes templates that are in memory as a collection. It resumes as `extract` does."""
        given = list(templates)
        collection = cls._begun(folder, len(given), block_size, map(Template.to_bytes, given), {})
        for ids, block in collection._blocks.items():
            if block.receipt() is None:
                block.save({id: given[id] for id in ids})
        return collection

    @classmethod
    def _begun(
        cls,
        folder: AnyPath,
        count: int,
        block_size: int,
        inputs: Iterable[bytes],
        options: OpenOptions,
    ) -> Self:
        if operator.index(block_size) < 1:
            raise InvalidArgumentError(f"the block size is {block_size}, and not 1 or more")
        manifest = Manifest(count, int(block_size), digest(inputs), _text_of(options), library())
        manifest.claim(Path(folder))
        return cls(folder)

    def dedupe(
        self,
        client: Client,
        *,
        fpir: float | None = None,
        min_score: float | None = None,
        threads: int = 1,
        progress: Progress | None = None,
    ) -> list[Pair[int]]:
        """What `Gallery.dedupe` gives. The same call goes on from the blocks that it finished."""
        # Wrong options fail here, and not on every worker.
        Gallery().dedupe(fpir=fpir, min_score=min_score, threads=threads)
        receipts = {block: one for block, one in self._receipts().items() if one.templates}
        sizes = [receipt.templates for receipt in receipts.values()]
        settings = [library(), _text_of({"fpir": fpir, "min_score": min_score})]
        contents = [receipt.content for receipt in receipts.values()]
        checkpoints = self.folder / f"dedupe-{digest(map(str.encode, settings + contents))[:32]}"
        make_folder(checkpoints)
        job = _work.Deduplication(list(receipts), sizes, checkpoints, fpir, min_score, threads)

        total, pairs = math.comb(sum(sizes), 2), []
        undone = [math.comb(n, 2) + n * sum(sizes[place + 1 :]) for place, n in enumerate(sizes)]
        with Tasks[_work.Step](client, "dedupe") as tasks:
            # The longest rows go first, since a row's steps cannot run side by side.
            for place, work in enumerate(undone):
                tasks.submit(partial(job.step, place), priority=work)
            for step in tasks:
                pairs += step.pairs
                undone[step.place] = sizes[step.place] * step.remaining
                if step.remaining:
                    tasks.submit(partial(job.step, step.place), priority=undone[step.place])
                _report(progress, total - sum(undone), total)
        return sorted(pairs)

    def search(
        self,
        client: Client,
        probes: Iterable[Template],
        *,
        count: int | None = None,
        fpir: float | None = None,
        min_score: float | None = None,
        short_list: int | None = None,
        threads: int = 1,
        progress: Progress | None = None,
    ) -> list[list[Hit]]:
        """What `Gallery.search` gives for each probe. It reads every block: give many at once."""
        options: dict[str, Any] = {
            "count": count,
            "fpir": fpir,
            "min_score": min_score,
            "short_list": short_list,
            "threads": threads,
        }
        given, blocks = list(probes), self._receipts()
        lists = [Gallery().search_part(probe, **options) for probe in given]
        # A task's result, unlike scattered data, outlives the worker that held it.
        shared: Future[list[Template]] = client.submit(partial(list, given), pure=False)
        with Tasks[list[ShortList]](client, "search") as tasks:
            for block in blocks:
                tasks.submit(partial(_work.search, block, options), shared)
            for done, more in enumerate(tasks, 1):
                lists = list(map(ShortList.merged, lists, more))
                _report(progress, done, len(blocks))
        return [merged.hits() for merged in lists]

    def left_out(self) -> dict[int, str]:
        """The reason for each file that gave no template, by its id."""
        receipts = self._receipts().values()
        return {id: reason for receipt in receipts for id, reason in receipt.left_out}

    def paths(self, ids: Iterable[int]) -> dict[int, Path]:
        """The file that each of `ids` was extracted from."""
        wanted = set(ids)
        found: dict[int, Path] = {}
        for own, block in self._blocks.items():
            if (chosen := wanted.intersection(own)) and (paths := block.paths()):
                found |= {id: paths[id - own.start] for id in chosen}
        if unknown := wanted - found.keys():
            raise UnknownIdError(f"no file has the id {min(unknown)}")
        return found

    def _receipts(self) -> dict[Block, Receipt]:
        receipts = {block: one for block in self._blocks.values() if (one := block.receipt())}
        if missing := len(self._blocks) - len(receipts):
            raise CheckpointError(
                f"{self.folder}: {missing} of its {len(self._blocks)} blocks are not finished; "
                "repeat the call that began it"
            )
        return receipts

    def __len__(self) -> int:
        return sum(receipt.templates for receipt in self._receipts().values())

    def __repr__(self) -> str:
        return f"Collection({str(self.folder)!r})"


def _text_of(options: Mapping[str, Any]) -> str:
    """The same for the same settings, such as 500, 500.0 and NumPy's 500."""
    stated = {name: value for name, value in options.items() if value is not None}
    plain = json.loads(json.dumps(stated, default=lambda value: value.tolist()), parse_int=float)
    return json.dumps(plain, sort_keys=True)


def _report(progress: Progress | None, done: int, total: int) -> None:
    if progress is not None:
        progress(done, total)
