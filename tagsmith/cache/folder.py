"""Where the cache is."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(*parts: str) -> Path:
    """A folder for what can be computed again. All of a user's projects share it."""
    folder = Path(os.environ.get("TAGSMITH_CACHE") or user_cache_path("tagsmith"), *parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
