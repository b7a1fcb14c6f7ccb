"""The library's exceptions. Each is an `Error`, whose message is one line that names the cause."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

    from minutia.results import Fault


class Error(Exception):
    """Any failure of the library. `path` is the file that it is about, if there is one."""

    path: Path | None = None


class BadCaptureError(Error):
    """The print itself is unusable, and another capture may succeed. `fault` says why, if known."""

    fault: Fault | None = None


class NoFingerError(BadCaptureError):
    """The image shows no ridges."""


class TooFewMinutiaeError(BadCaptureError):
    """There are too few minutiae to tell one finger from another."""


class ResolutionMismatchError(BadCaptureError):
    """The ridges contradict the stated resolution, and suggest `likely_dpi`."""

    likely_dpi: float


class ExtractionFailedError(Error):
    """Raise it from your extractor to give up on one image, and go on with others."""


class EnrolmentError(Error):
    """A registry refuses these fingers, however well they were captured."""


class DuplicateFingerError(EnrolmentError):
    """The finger is enrolled already for `person`, whom it matches with `score`."""

    person: str
    score: float


class RepeatedFingerError(EnrolmentError):
    """One finger is given for two of a person's positions."""


class NotOneFingerError(EnrolmentError):
    """Prints that are given as one finger do not match."""


class InvalidArgumentError(Error, ValueError):
    """An argument is outside its range, or does not fit the others."""


class InvalidImageError(InvalidArgumentError):
    """The pixels, the size or the resolution do not describe a usable image."""


class InvalidMinutiaeError(InvalidArgumentError):
    """The minutiae are not finite, are no finger's, or belong to another image."""


class LimitExceededError(InvalidArgumentError):
    """The input is past a stated limit."""


class InsufficientDataError(InvalidArgumentError):
    """There are too few samples, or too few classes, to train or measure."""


class DuplicateIdError(InvalidArgumentError):
    """A gallery has a template under this id already."""


class UnknownIdError(Error, KeyError):
    """No template or person has this id."""

    # `KeyError` would put the message in quotes.
    __str__ = Exception.__str__


class MalformedError(Error, ValueError):
    """Bytes or text do not follow their format, or fail their checksum."""


class UnsupportedError(Error, ValueError):
    """The input is of a kind or version that this release does not read."""


class WrongKeyError(Error):
    """The key is not the registry's, or only one of them has a key."""


class BusyError(Error, TimeoutError):
    """Another process has held the registry for a minute, and still does."""


class FileChangedError(Error):
    """A gallery's file has changed since that gallery opened or saved it."""


class CheckpointError(Error):
    """A collection's folder is unfinished, or holds work on other inputs or settings."""


class FileError(Error, OSError):
    """Reading or writing failed."""


class MissingFileError(FileError, FileNotFoundError):
    """There is no such file."""


class ExistingFileError(FileError, FileExistsError):
    """The file is there already, and is not replaced."""


class ForbiddenFileError(FileError, PermissionError):
    """The system does not allow it."""


class FileWarning(UserWarning):
    """Something was assumed about a file, such as its resolution, or was left out of it."""
