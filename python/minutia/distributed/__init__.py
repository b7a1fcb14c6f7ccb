"""Extracting, deduplicating and searching a large collection on Dask.

It needs the extra: `pip install 'minutia[distributed]'`.
"""

try:
    from minutia.distributed._collection import Collection
except ModuleNotFoundError as error:
    error.add_note("minutia.distributed needs Dask: install minutia with its extra [distributed]")
    raise

__all__ = ["Collection"]
