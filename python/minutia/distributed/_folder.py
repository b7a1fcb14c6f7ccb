"""A collection's folder. Each file appears in one step, and only its owner can read it."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from minutia._native import VERSION, Gallery, Template, models_id
from minutia.errors import CheckpointError


def library() -> str:
    """Names the release and its models."""
    return f"{VERSION} {models_id()}"


def digest(parts: Iterable[bytes]) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        hasher.update(len(part).to_bytes(8) + part)
    return hasher.hexdigest()


def make_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def write(path: Path, content: bytes) -> None:
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise CheckpointError(f"{path}: it is damaged: {error}") from None


@dataclass(frozen=True)
class Receipt:
    """What a finished block holds. It is written last."""

    templates: int
    # Of the gallery's file.
    content: str
    # Of the sizes and times of the files that were read.
    inputs: str
    # The id and the reason.
    left_out: Sequence[tuple[int, str]]
    # Those of them that could not be read, and are tried again.
    unread: Sequence[int]


@dataclass(frozen=True)
class Block:
    """The files of one block."""

    stem: Path

    @property
    def _gallery(self) -> Path:
        return self.stem.with_suffix(".gallery")

    @property
    def _receipt(self) -> Path:
        return self.stem.with_suffix(".json")

    @property
    def _paths(self) -> Path:
        return self.stem.with_suffix(".paths")

    def load(self) -> Gallery:
        return Gallery.open(self._gallery)

    def paths(self) -> list[Path]:
        """The files that it was extracted from, if it was."""
        if not self._paths.exists():
            return []
        return [Path(os.fsdecode(path)) for path in self._paths.read_bytes().split(b"\0")]

    def receipt(self) -> Receipt | None:
        if not (self._receipt.exists() and self._gallery.exists()):
            return None
        return Receipt(**_read_json(self._receipt))

    def save_paths(self, paths: Iterable[str]) -> None:
        write(self._paths, b"\0".join(map(os.fsencode, paths)))

    def save(
        self,
        templates: Mapping[int, Template],
        inputs: str = "",
        left_out: Sequence[tuple[int, str]] = (),
        unread: Sequence[int] = (),
    ) -> None:
        self._receipt.unlink(missing_ok=True)
        Gallery(templates).save(self._gallery)
        with self._gallery.open("rb") as file:
            content = hashlib.file_digest(file, "sha256").hexdigest()
        receipt = Receipt(len(templates), content, inputs, left_out, unread)
        write(self._receipt, json.dumps(asdict(receipt)).encode())


@dataclass(frozen=True)
class Manifest:
    """What a collection is made of. A run resumes only if it has the same."""

    count: int
    block_size: int
    inputs: str
    options: str
    library: str

    @staticmethod
    def of(folder: Path) -> "Manifest":
        if not (folder / "collection.json").exists():
            raise CheckpointError(f"{folder}: it holds no collection")
        return Manifest(**_read_json(folder / "collection.json"))

    def claim(self, folder: Path) -> None:
        """Begins this collection in `folder`, unless it is there already."""
        make_folder(folder)
        if not (folder / "blocks").exists():
            write(folder / "collection.json", json.dumps(asdict(self)).encode())
        found = asdict(Manifest.of(folder))
        if others := [name for name, value in asdict(self).items() if found[name] != value]:
            raise CheckpointError(
                f"{folder}: it holds a collection that differs in its {', '.join(others)}; "
                "give the same in the same order, or another folder"
            )
        make_folder(folder / "blocks")

    def blocks(self, folder: Path) -> dict[range, Block]:
        """Each block, by its ids."""
        return {
            range(first, min(first + self.block_size, self.count)): Block(
                folder / "blocks" / f"{first:012}"
            )
            for first in range(0, self.count, self.block_size)
        }
