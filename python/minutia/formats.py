"""Reading and writing NBIS, ISO and ANSI files. A file is a path, its bytes, or a binary file."""

from minutia._native import convert, read, read_fingers, read_minutiae, to_min, to_record, to_xyt

__all__ = ["convert", "read", "read_fingers", "read_minutiae", "to_min", "to_record", "to_xyt"]
