"""Words: how each is doing, and adding, renaming, merging and retiring them."""

from dataclasses import replace

import numpy as np
from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tagsmith.app.pages.common import answer, back, review, with_snapshot
from tagsmith.app.proposals import proposals
from tagsmith.app.snapshot import Snapshot
from tagsmith.evaluation.findings import neediest_first
from tagsmith.labels.answers import Answer
from tagsmith.project.answering import checked_word
from tagsmith.project.wording import rewording

pages = Blueprint("words", __name__)


@pages.get("/")
@with_snapshot
def show(now: Snapshot) -> str:
    standings = list(map(now.standing, range(len(now.words))))
    standings.sort(key=lambda standing: neediest_first(standing.record))
    offered = proposals(now) if review().can_propose and not standings else []
    return render_template("words.html", standings=standings, proposals=offered)


@pages.post("/words/add")
def add() -> ResponseReturnValue:
    word = checked_word(request.form["word"])
    examples = [answer(word, photo, True) for photo in request.form.getlist("example")]
    with review().lock, rewording(review().space) as wording:
        wording.add(word)
        if description := request.form.get("description"):
            wording.describe(word, description)
        review().save(examples)
    review().refresh()
    return redirect(url_for("teach.show", word=word), 303)


@pages.post("/words/change")
@with_snapshot
def change(now: Snapshot) -> ResponseReturnValue:
    word, name = map(checked_word, (request.form["word"], request.form["name"]))
    number, other = now.number_of(word), now.number_of(name)
    with rewording(review().space) as wording:
        if "retire" in request.form:
            wording.rename(word, None)
        elif number is not None and other is not None and other != number:
            wording.describe(name := now.words[other], now.photos.descriptions.get(name, ""))
            wording.rename(word, name)
            review().save(_merged_answers(now, number, other))
        else:
            wording.describe(name, request.form.get("description", ""))
            if name != word:
                wording.rename(word, name)
    review().refresh()
    return back()


def _merged_answers(now: Snapshot, word: int, into: int) -> list[Answer]:
    """A yes to either word is a yes, but a no to "puppy" says nothing of "dog"."""
    own, other = now.cells[:, word], now.cells[:, into]
    answers = []
    for row in np.flatnonzero((own.answered & own.no) | (own.yes & other.answered)):
        said = bool(other.yes[row]) if other.answered[row] else None
        kept = answer(now.words[into], now.identities[row], bool(own.yes[row]) or said)
        answers.append(
            replace(kept, merging=now.words[word], correction=bool(other.corrected[row]))
        )
    return answers


@pages.post("/words/restore")
def restore() -> ResponseReturnValue:
    with review().lock, rewording(review().space) as wording:
        wording.restore(request.form["word"])
    review().refresh()
    return back()
