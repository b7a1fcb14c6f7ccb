"""Extracting, deduplicating and searching a large collection on Dask.

It needs the extra: `pip install 'minutia[distributed]'`.
"""

from minutia.distributed._collection import Collection

__all__ = ["Collection"]
