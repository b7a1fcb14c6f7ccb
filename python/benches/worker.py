"""The jobs of `benches/interfaces` in Python: one from each line, its words parted by tabs."""

import sys
import warnings

from minutia import Image, Registry, formats


def run(words: list[str]) -> object:
    match words:
        case ["inspect", file]:
            return formats.read_fingers(file)
        case ["compare", first, second]:
            return Image(first).compare(second)
        case ["enrol", registry, person, *files]:
            Registry(registry).enrol(person, files)
            return None
        case ["check", registry, person, file]:
            return Registry(registry).check(person, file)
        case ["identify", registry, file]:
            return Registry(registry).identify(file)
        case ["dedupe", registry]:
            return Registry(registry).dedupe()
    raise ValueError(f"there is no job {words}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        run(line.removesuffix("\n").split("\t"))
        print("done", flush=True)
