import functools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from prints import stranger, template

import minutia
from minutia import Gallery, ShortList, errors


def test_templates_come_and_go():
    gallery = Gallery({10: template(1), np.int64(20): template(2)})
    gallery.add(30, template(3))
    gallery.replace(20, template(4))
    gallery.remove(10)
    assert (sorted(gallery), len(gallery), gallery[20]) == ([20, 30], 2, template(4))
    assert [id in gallery for id in (20, 10, -1, "20")] == [True, False, False, False]
    assert gallery.search(template(3, 1)) == [(30, template(3, 1).score(template(3)))]
    assert gallery.search(template(1, 1)) == []
    assert len(gallery.search(template(1, 1), min_score=0, count=1)) == 1
    with pytest.raises(KeyError, match=r"^no template has the id 10$"):
        gallery.remove(10)
    with pytest.raises(errors.DuplicateIdError):
        gallery.add(30, template(1))
    with pytest.raises(errors.InvalidArgumentError, match="not both"):
        gallery.search(template(1), fpir=0.01, min_score=40)


def test_a_file_that_has_changed_is_not_overwritten():
    Gallery([template(1)]).save("people.gallery")
    mine, theirs = Gallery.open("people.gallery"), Gallery.open("people.gallery")
    theirs.add(1, template(2))
    theirs.save("people.gallery")
    with pytest.raises(errors.FileChangedError):
        mine.save("people.gallery")
    assert Gallery.open("people.gallery").to_bytes() == theirs.to_bytes()


def test_parts_give_the_hits_of_the_whole():
    everybody = {id: stranger(id) for id in range(60)}
    options = {"min_score": 0, "short_list": 10}
    parts = [Gallery({id: everybody[id] for id in range(first, 60, 3)}) for first in range(3)]
    lists = [pickle.loads(pickle.dumps(p.search_part(stranger(7), **options))) for p in parts]
    merged = functools.reduce(ShortList.merged, lists)
    assert merged.searched == 60
    assert merged.hits() == Gallery(everybody).search(stranger(7), **options)


def test_duplicates_are_paired_and_clustered():
    gallery = Gallery([template(1), template(2), template(1, 1), template(3), template(1, 2)])
    pairs = gallery.dedupe()
    assert [(pair.first, pair.second) for pair in pairs] == [(0, 2), (0, 4), (2, 4)]
    assert minutia.clusters(pairs) == [[0, 2, 4]]


def test_a_callback_may_read_its_gallery_but_not_change_it():
    gallery, sizes = Gallery(map(stranger, range(9))), []
    gallery.dedupe(progress=lambda *_: sizes.append(len(gallery)))
    assert set(sizes) == {9}
    with pytest.raises(errors.InvalidArgumentError, match="in use"):
        gallery.dedupe(progress=lambda *_: gallery.remove(0))
    gallery.remove(0)


def test_threads_share_a_gallery():
    gallery = Gallery()

    def add_and_find(id):
        gallery.add(id, stranger(id))
        return gallery.search(stranger(id))[0].id

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add_and_find, range(40))) == list(range(40))
