import os
import signal
import stat
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from prints import BLANK, image, named, save, stranger, template

import minutia
from minutia import Gallery, Image, errors
from minutia.distributed import Collection, _folder, _work

# So low that strangers match, and the first pass decides which of them are found.
LOW = 8


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def everybody():
    real = [template(finger, impression) for impression in range(3) for finger in range(6)]
    return real[:9] + [stranger(seed) for seed in range(200)] + real[9:]


@pytest.fixture(scope="module")
def expected(everybody):
    pairs = Gallery(everybody).dedupe(min_score=LOW)
    matching = ((minutia.score_matrix(everybody) >= LOW).sum() - len(everybody)) // 2
    assert 100 < len(pairs) < matching
    return pairs


class StopError(Exception):
    pass


def stop_past(share):
    def progress(done, total):
        if done > share * total:
            raise StopError

    return progress


def times(folder, pattern):
    return {path: path.stat().st_mtime_ns for path in Path(folder).glob(pattern)}


@pytest.mark.parametrize("block_size", [23, 100, 1000])
def test_any_blocks_give_the_results_of_one_gallery(client, everybody, expected, block_size):
    collection = Collection.from_templates(everybody, "work", block_size=block_size)
    gallery, told = Gallery(everybody), []
    assert collection.dedupe(client, min_score=LOW, progress=lambda *s: told.append(s)) == expected
    assert told == sorted(told)
    assert told[-1] == (218 * 217 // 2,) * 2
    assert collection.dedupe(client, threads=2) == gallery.dedupe()
    probes = [template(1, 3), template(9), stranger(5)]
    for options in {}, {"min_score": 0, "short_list": 12, "count": 12}:
        hits = [gallery.search(probe, **options) for probe in probes]
        assert Collection("work").search(client, probes, **options) == hits


def killing_a_worker(client):
    """Progress that kills one as soon as it has work, and the ids of the processes killed."""
    killed, processes = [], client.run(os.getpid)

    def progress(done, total):
        busy = [worker for worker, tasks in client.processing().items() if tasks]
        if busy and not killed:
            killed.append(processes[busy[0]])
            os.kill(killed[0], signal.SIGKILL)

    return progress, killed


def wait_for_a_new_worker(client, killed):
    assert killed
    deadline = time.monotonic() + 120
    while len(set(client.run(os.getpid, on_error="ignore").values()) - set(killed)) < 2:
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_lost_workers_blocks_are_redone(client, everybody, expected):
    paths = save(Path("prints"), named()) * 20
    progress, killed = killing_a_worker(client)
    collection = Collection.extract(client, paths, "images", block_size=8, progress=progress)
    wait_for_a_new_worker(client, killed)
    gallery = Gallery(minutia.extract_many(paths))
    probes = [template(1, 3), template(2, 3)] * 20
    progress, killed = killing_a_worker(client)
    assert collection.search(client, probes, progress=progress) == list(map(gallery.search, probes))
    wait_for_a_new_worker(client, killed)

    collection = Collection.from_templates(everybody, "templates", block_size=20)
    progress, killed = killing_a_worker(client)
    assert collection.dedupe(client, min_score=LOW, progress=progress) == expected
    wait_for_a_new_worker(client, killed)


def wait_until_idle(client):
    while any(client.run(lambda dask_worker: len(dask_worker.state.tasks)).values()):
        time.sleep(0.05)


def test_a_deduplication_resumes_from_its_checkpoints(client, everybody, expected, monkeypatch):
    collection = Collection.from_templates(everybody, "work", block_size=20)
    with pytest.raises(StopError):
        collection.dedupe(client, min_score=LOW, progress=stop_past(0.4))
    wait_until_idle(client)
    steps = []
    assert collection.dedupe(client, min_score=LOW, progress=lambda *s: steps.append(s)) == expected
    assert 11 <= len(steps) < 0.8 * 66

    rows = times("work", "dedupe-*/*.row")
    damaged = min(rows)
    damaged.write_bytes(damaged.read_bytes()[:-1])
    assert collection.dedupe(client, min_score=LOW) == expected
    assert {row for row, _ in times("work", "dedupe-*/*.row").items() - rows.items()} == {damaged}
    assert collection.dedupe(client, min_score=30) == Gallery(everybody).dedupe(min_score=30)


def test_an_extraction_resumes_and_tries_unread_files_again(client):
    paths = save(Path("prints"), named() | {"blank": Image(BLANK)})
    late = paths[1].rename("late.png")
    with pytest.warns(minutia.FileWarning, match="2 of 9 files"):
        collection = Collection.extract(client, paths, "work", block_size=3, dpi=500)
    assert (len(collection), sorted(collection.left_out())) == (7, [1, 8])
    assert [pair[:2] for pair in collection.dedupe(client)] == [(2, 3), (4, 5), (6, 7)]

    late.rename(paths[1])
    first, second, third = sorted(before := times("work", "blocks/*.gallery"))
    second.with_suffix(".json").unlink()
    with pytest.raises(errors.CheckpointError, match="1 of its 3 blocks"):
        collection.dedupe(client)
    with pytest.warns(minutia.FileWarning, match="blank.png: no finger"):
        Collection.extract(client, map(str, paths), "work", block_size=3, dpi=500.0)
    redone = times("work", "blocks/*.gallery").items() - before.items()
    assert ({path for path, _ in redone}, third.exists()) == ({first, second}, True)
    assert collection.dedupe(client) == Gallery(minutia.extract_many(paths[:8])).dedupe()
    assert collection.paths([7, 0]) == {0: paths[0].absolute(), 7: paths[7].absolute()}


def test_a_folder_of_other_inputs_or_settings_is_refused(client, monkeypatch):
    paths = save(Path("prints"), named(2))
    with pytest.raises(TypeError):
        Collection.extract(client, paths, "work", dip=500)
    Collection.extract(client, paths, "work")
    before = times("work", "**/*")
    for others, options, cause in [
        (paths[::-1], {}, "inputs"),
        (paths, {"dpi": 400}, "options"),
        (paths, {"block_size": 2}, "block_size"),
    ]:
        with pytest.raises(errors.CheckpointError, match=cause):
            Collection.extract(client, others, "work", **options)
    with pytest.raises(errors.CheckpointError, match="inputs"):
        Collection.from_templates([template(1)] * 4, "work")
    paths[2].write_bytes(image(9).to_png())
    with pytest.raises(errors.CheckpointError, match="has changed"):
        Collection.extract(client, paths, "work")
    assert times("work", "**/*") == before

    monkeypatch.setattr(_folder, "models_id", lambda: "other")
    with pytest.raises(errors.CheckpointError, match="library"):
        Collection.extract(client, paths, "work")
    with pytest.raises(errors.CheckpointError, match="a worker has"):
        Collection("work").search(client, [template(1)])


def test_nobody_else_can_read_the_folder(client):
    Collection.extract(client, save(Path("prints"), named(2)), "work").dedupe(client)
    made = [Path("work"), *Path("work").rglob("*")]
    assert {path.suffix for path in made} >= {".gallery", ".row", ".json", ".paths"}
    assert {stat.S_IMODE(path.stat().st_mode) for path in made} == {0o600, 0o700}


def test_an_empty_collection(client):
    collection = Collection.extract(client, [], "work")
    assert (collection.dedupe(client), collection.search(client, [template(1)])) == ([], [[]])
    with pytest.raises(errors.CheckpointError, match="no collection"):
        Collection("elsewhere")


def test_a_template_that_came_from_no_file_has_no_path():
    with pytest.raises(errors.UnknownIdError, match="no file has the id 0"):
        Collection.from_templates([template(1)], "work").paths([0])


def test_a_step_loads_two_blocks_at_most(everybody, monkeypatch, tmp_path):
    blocks = list(Collection.from_templates(everybody[:40], "work", block_size=10)._blocks.values())
    job, loaded = _work.Deduplication(blocks, [10] * 4, tmp_path, None, None, 1), []
    load = _folder.Block.load
    monkeypatch.setattr(_folder.Block, "load", lambda block: loaded.append(block) or load(block))
    for own in [[0], [0, 1], [0, 2], [0, 3], []]:
        job.step(0)
        assert list(map(blocks.index, loaded)) == own
        loaded.clear()
