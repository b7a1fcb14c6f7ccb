import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from prints import BLANK, image, named, save, template

import minutia
from minutia import errors, evaluate


@pytest.mark.parametrize("threads", [0, 1, 3])
def test_a_batch_gives_what_single_calls_do(threads):
    paths = save(Path("prints"), named())
    templates = minutia.extract_many(iter(paths), threads=threads)
    assert templates == [minutia.Template.from_file(path) for path in paths]
    probes, references = templates, templates[::-1] * 3
    expected = [[probe.score(reference) for reference in references] for probe in probes]
    assert minutia.score_matrix(probes, references, threads=threads).tolist() == expected
    assert (minutia.score_matrix(probes) == np.array(expected)[:, 7::-1]).all()


def test_the_first_failure_is_raised_or_each_keeps_its_place():
    sources = [image(1), "missing.png", BLANK, np.zeros(5), image(2).pixels]
    with pytest.raises(errors.MissingFileError):
        minutia.extract_many(sources[:3], threads=3)
    first, *failures, last = minutia.extract_many(sources, return_errors=True, threads=2)
    assert (first, last) == (template(1), template(2))
    expected = [errors.MissingFileError, errors.NoFingerError, errors.InvalidImageError]
    assert list(map(type, failures)) == expected


def test_a_batch_warns_once_for_each_kind_of_note():
    with pytest.warns(minutia.FileWarning, match="and 2 more") as warned:
        minutia.extract_many([image(1).pixels.tobytes()] * 3, size=(320, 400))
    assert len(warned) == 1


def test_empty_huge_and_wrong_batches():
    assert minutia.score_matrix([], [template(1)]).shape == (0, 1)
    with pytest.raises(MemoryError):
        minutia.score_matrix([template(1)] * 7_000_000)
    with pytest.raises(TypeError, match="not str"):
        minutia.extract_many("a.png")
    with pytest.raises(errors.InvalidArgumentError, match="0 for every core"):
        minutia.extract_many([], threads=-1)


def enrol_many(size, **options):
    with minutia.Registry("people.db", create=True) as registry:
        people = {str(number): image(1) for number in range(size)}
        registry.enrol_many(people, allow_duplicates=True, **options)


def dedupe(size, **options):
    minutia.Gallery([template(1)] * size).dedupe(**options)


# Each with a size that takes many seconds.
BATCHES = {
    "extract": (lambda size, **options: minutia.extract_many([image(1)] * size, **options), 50_000),
    "matrix": (lambda size, **options: minutia.score_matrix([template(1)] * size, **options), 5000),
    "dedupe": (dedupe, 2000),
    "enrol": (enrol_many, 50_000),
    "evaluate": (
        lambda size, **options: evaluate.score_prints(
            {f"1_{number}": template(1) for number in range(size)}, **options
        ),
        2000,
    ),
}
each_batch = pytest.mark.parametrize(("batch", "long"), BATCHES.values(), ids=list(BATCHES))
on_threads = pytest.mark.parametrize("threads", [1, 2])


@each_batch
@on_threads
def test_progress_comes_on_the_callers_thread_and_ends_at_the_total(batch, long, threads):
    told = []
    batch(20, threads=threads, progress=lambda *step: told.append((threading.get_ident(), *step)))
    assert {thread for thread, _, _ in told} == {threading.get_ident()}
    assert [done == total > 0 for _, done, total in told] == [False] * (len(told) - 1) + [True]


@each_batch
@on_threads
def test_an_exception_in_progress_comes_back_as_itself(batch, long, threads):
    mine = LookupError("mine")

    def progress(done, total):
        assert done < total
        raise mine

    with pytest.raises(LookupError) as raised:
        batch(long, threads=threads, progress=progress)
    assert raised.value is mine


@each_batch
@on_threads
def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_batch(batch, long, threads):
    # `dict.__setitem__` runs no Python code, so only the library can notice the signal.
    told = {}

    def interrupt():
        while not told:
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    thread = threading.Thread(target=interrupt, daemon=True)
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        batch(long, threads=threads, progress=told.__setitem__)
    thread.join()
    assert all(done < total for done, total in told.items())
