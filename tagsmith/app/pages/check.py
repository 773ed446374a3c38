"""Check: labels that may be wrong, and keywords that may be missing."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from tagsmith.app.pages.common import GRID, answer, back, review, with_snapshot
from tagsmith.app.snapshot import Snapshot

pages = Blueprint("check", __name__)


@pages.get("/check")
@with_snapshot
def show(now: Snapshot) -> str:
    skipped = review().skipped
    doubts = [(r, w) for r, w in now.doubts() if now.identities[r] not in skipped[now.words[w]]]
    shown = [
        (row, now.words[word], bool(now.cells.Y[row, word] == 1)) for row, word in doubts[:GRID]
    ]
    return render_template("check.html", doubts=shown, total=len(doubts))


@pages.post("/check")
def confirm() -> ResponseReturnValue:
    """Each value is a photo's identity and a word, with a space between them."""
    yes, unsure = (set(request.form.getlist(name)) for name in ("yes", "unsure"))
    answers = []
    with review().lock:
        for cell in request.form.getlist("shown"):
            photo, _, word = cell.partition(" ")
            if cell in unsure:
                review().skipped[word].add(photo)
            else:
                answers.append(answer(word, photo, cell in yes, correction=True))
        return back(saved=review().save(answers), count=len(answers))
