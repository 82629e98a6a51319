"""The calls that the suite makes. Importing a module adds its entries to cases.ENTRIES.

An entry draws a right call. Its traits, if any, are:
    eager-only: the function cannot be traced, or runs graphs of its own;
    any other word: a name by which known.py speaks of a group of entries.
"""

from . import (
    arrays,
    chains,
    composites,
    datasets,
    images,
    later_ops,
    linear_algebra,
    networks,
    numbers,
    older_ops,
    programs,
    text,
)

__all__ = [
    "arrays",
    "chains",
    "composites",
    "datasets",
    "images",
    "later_ops",
    "linear_algebra",
    "networks",
    "numbers",
    "older_ops",
    "programs",
    "text",
]
