"""One photo: its pictures, and all its words, to see and to mend."""

import numpy as np
from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from tagsmith.app.finding import by_likeness
from tagsmith.app.pages.common import answer, back, review, row_of, with_snapshot
from tagsmith.app.snapshot import Snapshot
from tagsmith.evaluation.thumbnails import as_jpeg
from tagsmith.photos.identity import Photo
from tagsmith.photos.images import UnreadableImageError, as_rgb

pages = Blueprint("photo", __name__)
SIDES = {"small": 400, "large": 1600}
REASONS = 3


@pages.get("/photo/<photo>/<any(small, large):size>")
def picture(photo: str, size: str) -> Response:
    """By identity, so that no request can name a file."""
    path = review().space.images / (review().archive.paths.get(photo) or abort(404))
    try:
        if (file := Photo(path)).identity != photo:
            abort(404)
        content = as_jpeg(as_rgb(file.decoded(SIDES[size])), SIDES[size], quality=85)
    except UnreadableImageError:
        abort(404)
    return Response(
        content, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=3600"}
    )


@pages.get("/photo/<photo>")
@with_snapshot
def show(now: Snapshot, photo: str) -> str:
    row, words = row_of(now, photo), []
    [guesses], cells = now.guesses(np.array([row]), list(range(len(now.words)))), now.cells[row]
    for word in np.argsort(-np.where(cells.known, 2 * cells.yes, guesses), kind="stable"):
        guessed = not cells.known[word] and guesses[word] >= now.standing(word).threshold
        examples = np.flatnonzero(now.cells.Y[:, word] == 1)
        words.append(
            {
                "word": now.words[word],
                "said": {1: "yes", 0: "no"}.get(cells.Y[word]),
                "answered": cells.answered[word],
                "guessed": guessed,
                "chance": guesses[word],
                "reasons": by_likeness(now, row, REASONS, examples).tolist() if guessed else [],
            }
        )
    return render_template("photo.html", row=row, words=words)


@pages.post("/photo/<photo>")
def mend(photo: str) -> ResponseReturnValue:
    applies = {"yes": True, "no": False}.get(request.form["applies"])
    with review().lock:
        saved = review().save([answer(request.form["word"], photo, applies, correction=True)])
    return back(photo=photo, saved=saved, count=1)
