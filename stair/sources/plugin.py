"""What another package needs to add a source. These names are public: see docs/sources.md."""

from stair.model import Seed
from stair.sources.base import (
    SeedSource,
    SourceError,
    TagSource,
    key_words,
    records,
    result,
    without_markup,
)
from stair.sources.service import Service

__all__ = [
    "Seed",
    "SeedSource",
    "Service",
    "SourceError",
    "TagSource",
    "key_words",
    "records",
    "result",
    "without_markup",
]
