"""What all screens share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tagsmith.app.review import Review
from tagsmith.app.snapshot import Snapshot
from tagsmith.core.errors import TagsmithError
from tagsmith.core.progress import printable
from tagsmith.labels.answers import Answer
from tagsmith.project.answering import checked_word

pages = Blueprint("common", __name__)
GRID = 24


def review() -> Review:
    return current_app.extensions["review"]


def with_snapshot(view: Callable[..., ResponseReturnValue]) -> Callable[..., ResponseReturnValue]:
    """The view gets the latest snapshot, to itself. Until there is one, the page waits."""

    @wraps(view)
    def locked(**arguments: Any) -> ResponseReturnValue:
        with review().lock:
            return view(now, **arguments) if (now := review().now) else waiting()

    return locked


def waiting() -> str:
    return render_template("waiting.html")


def answer(word: str, photo: str, applies: bool | None, correction: bool = False) -> Answer:
    if (path := review().archive.paths.get(photo)) is None:
        raise TagsmithError("nothing was saved, since a photo is not among those read so far")
    return Answer(checked_word(word), applies, photo, path, correction=correction)


def row_of(now: Snapshot, photo: str) -> int:
    if photo not in now.row_of:
        raise TagsmithError("that photo is not among those read so far")
    return now.row_of[photo]


def back(**arguments: Any) -> ResponseReturnValue:
    """To the screen whose form this is."""
    return redirect(url_for(".show", **arguments), 303)


@pages.post("/undo")
def undo() -> ResponseReturnValue:
    with review().lock:
        review().undo(request.form["saved"])
    screen: dict[str, Any] = {n: request.form[n] for n in ("word", "photo") if n in request.form}
    endpoint = "teach" if "word" in screen else "photo" if screen else "check"
    return redirect(url_for(f"{endpoint}.show", undone=1, **screen), 303)


@pages.get("/status")
def status() -> dict[str, Any]:
    held, archive = review(), review().archive
    left = archive.seconds_left
    return {
        "version": f"{held.version} {held.job.is_running}",
        "problem": printable(archive.problem or held.problem or ""),
        "reading": "" if archive.is_complete else _progress(archive.done, archive.total, left),
        "share": archive.done / max(archive.total, 1),
        "news": held.job.news,
    }


def _progress(done: int, total: int, seconds: float | None) -> str:
    if not total:
        return "Getting ready to read your photos. The first time, this downloads the models."
    read = f"Read {done:,} of {total:,} photos"
    if seconds is None:
        return read
    left = f"{seconds / 3600:.1f} hours" if seconds > 5400 else f"{seconds // 60 + 1:.0f} min"
    return f"{read}; about {left} left. You can teach meanwhile."


@pages.app_context_processor
def for_every_template() -> dict[str, Any]:
    return {"status": status(), "review": review(), "now": review().now}


@pages.app_template_filter("percent")
def percent(value: float) -> str:
    return f"{100 * value:.0f}"


pages.add_app_template_filter(printable)


@pages.app_errorhandler(TagsmithError)
@pages.app_errorhandler(OSError)
def refuse(error: Exception) -> ResponseReturnValue:
    return render_template("refusal.html", reason=str(error)), 400
