"""Attendance by fingerprint. Generated prints stand in for a sensor's."""

import minutia
from minutia.synthetic import synthetic_image as capture

with minutia.Registry("attendance.db", create=True) as people:
    people.enrol("ann", {2: capture(1), 7: capture(2)})  # right and left index fingers
    people.enrol("bob", {2: capture(3), 7: capture(4)})
    for name, image in ("cy", capture(5).pixels // 32 + 200), ("eve", capture(1, 1)):
        try:
            people.enrol(name, image)
        except minutia.BadCaptureError as error:
            print(f"{name}: {error}")
        except minutia.DuplicateFingerError as error:
            print(f"{name}: already enrolled as {error.person}")
    print("in:", [found.person for found in people.identify(capture(4, 1))])
    people.remove("bob")

with minutia.Registry("attendance.db") as people:  # after a restart
    print("enrolled:", list(people))
    for image in capture(2, 1), capture(4, 1):
        print("in:", [found.person for found in people.identify(image)])
