"""The one exception for faults that the user can mend."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tagsmith.core.progress import say

MORE = (
    "In tagsmith's source, `pip install .` adds everything, and `pip install './lite[EXTRA]'` one "
    "of descriptions, embed, evaluate, jxl, mlflow, parquet and s3"
)


class TagsmithError(Exception):
    """Its message names the cause and the remedy, and is shown without a traceback."""


@contextmanager
def plain_errors() -> Iterator[None]:
    """End a program with one message, and status 1, on a fault that is not a bug."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (TagsmithError, OSError) as error:
        say(f"error: {error}")
        raise SystemExit(1) from None
    except ModuleNotFoundError as error:
        from importlib.metadata import distributions

        if not any(distributions(name="tagsmith-lite")):
            raise
        say(f"error: this needs {error.name}, which the small install leaves out. {MORE}")
        raise SystemExit(1) from None


def listing(items: Iterable[object], limit: int = 5) -> str:
    """The first few items, for a message."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest
