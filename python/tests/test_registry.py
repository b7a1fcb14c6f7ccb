import multiprocessing
import pickle
from pathlib import Path

import pytest
from prints import BLANK, image, template, touch, touches

import minutia
from minutia import Key, Registry, errors


@pytest.fixture
def registry():
    with Registry("people.db", create=True) as registry:
        registry.enrol("ann", {2: [image(1), image(1, 1).to_png()], 7: template(2)})
        yield registry


def test_a_person_is_checked_and_identified_by_any_of_their_fingers(registry):
    assert registry.check("ann", image(2, 1).pixels).is_match(1e-4)
    assert not registry.check("ann", image(3)).is_match(1e-4)
    both = {2: image(1, 2), 7: image(2, 2)}
    assert registry.identify(both) == [registry.check("ann", both)]
    assert [(finger.position, len(finger.templates)) for finger in registry["ann"]] == [
        (2, 2),
        (7, 1),
    ]
    assert (list(registry), "ann" in registry, "bob" in registry) == (["ann"], True, False)
    with pytest.raises(TypeError, match="is_match"):
        bool(registry.check("ann", image(3)))
    with pytest.raises(errors.UnknownIdError, match="bob"):
        registry.check("bob", image(1))


@pytest.mark.parametrize(
    ("prints", "refusal"),
    [
        ([image(3), BLANK], errors.NoFingerError),
        ([image(3), image(4)], errors.NotOneFingerError),
        ({1: image(3), 6: image(3, 1)}, errors.RepeatedFingerError),
        (image(2, 1), errors.DuplicateFingerError),
        ({77: image(3)}, errors.InvalidArgumentError),
        ([], errors.InvalidArgumentError),
    ],
)
def test_a_refusal_stores_nothing(registry, prints, refusal):
    with pytest.raises(refusal):
        registry.enrol("bob", prints)
    assert len(registry) == 1


def test_many_are_enrolled_at_once_or_not_at_all(registry):
    people = {"bob": image(3), "cy": BLANK, "dee": image(3, 1), "eve": BLANK[0], "fay": image(4)}

    def fail_at_the_end(done, total):
        if done == total:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        registry.enrol_many(people, progress=fail_at_the_end)
    assert list(registry) == ["ann"]
    refused = registry.enrol_many(people, threads=2)
    assert (sorted(refused), refused["dee"].person) == (["cy", "dee", "eve"], "bob")
    assert list(registry) == ["ann", "bob", "fay"]


def test_duplicates_that_were_allowed_are_found(registry):
    registry.enrol("eve", image(2, 1), allow_duplicates=True)
    assert minutia.clusters(registry.dedupe()) == [["ann", "eve"]]


def test_touches_are_stitched_from_images_and_from_bytes(registry):
    registry.enrol("bob", [one.to_png() for one in touches()], position=3)
    (finger,) = registry["bob"]
    assert (finger.position, finger.touches.touches) == (3, 4)
    assert registry.identify(touch(1, 104, 144))[0].person == "bob"
    with Registry("other.db", create=True) as other:
        other.enrol("bob", finger.touches)
        assert other.check("bob", touch(1, 104, 144)).is_match(1e-4)


def test_an_export_is_enrolled_again(registry):
    (record,) = registry.export("ann", "out", to="iso")
    with Registry("other.db", create=True) as other:
        other.enrol("ann", record)
        assert [finger.position for finger in other["ann"]] == [2, 7]


def test_a_missing_file_is_made_only_when_asked():
    with pytest.raises(FileNotFoundError):
        Registry("typo.db")
    assert not Path("typo.db").exists()


def test_a_closed_registry_says_so(registry):
    registry.close()
    with pytest.raises(ValueError, match="closed"):
        registry.identify(image(1))


def test_a_sealed_registry_needs_its_key_and_is_not_pickled(registry):
    assert list(pickle.loads(pickle.dumps(registry))) == ["ann"]
    registry.change_key(Key.create("people.key"))
    for secret in registry, Key(bytes(32)):
        with pytest.raises(TypeError, match="cannot pickle"):
            pickle.dumps(secret)
    for key in None, Key(bytes(32)):
        with pytest.raises(errors.WrongKeyError):
            Registry("people.db", key=key)
    with Registry("people.db", key=Key.open("people.key")) as sealed:
        assert sealed.check("ann", image(1, 2)).is_match(1e-4)
    with pytest.raises(FileExistsError):
        Key.create("people.key")
    with pytest.raises(ValueError, match="32 bytes"):
        Key(b"password")


def test_a_forked_child_must_open_it_again(registry):
    def child():
        with pytest.raises(ValueError, match="fork"):
            registry.remove("ann")
        Registry("people.db").enrol("bob", template(3))

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert (process.exitcode, list(registry)) == (0, ["ann", "bob"])
