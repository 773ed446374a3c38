"""Teach: a grid of questions on one word, marked with the model's guesses."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from tagsmith.app.pages.common import GRID, answer, back, review, waiting, with_snapshot
from tagsmith.app.snapshot import Snapshot, Standing
from tagsmith.core.errors import TagsmithError

pages = Blueprint("teach", __name__)
LEAST_ANSWERS, FEW_UNSURE = 48, 0.1


@pages.get("/teach")
@with_snapshot
def show(now: Snapshot) -> str:
    if (word := now.number_of(request.args["word"])) is None:
        if review().is_behind:
            return waiting()
        raise TagsmithError(f"this project has no word {request.args['word']!r}")
    standing = now.standing(word)
    rows = now.questions(word, GRID, review().skipped[standing.word])
    guesses = now.guesses(rows, [word])[:, 0]
    asked = sorted(zip(guesses.tolist(), rows.tolist(), strict=True), reverse=True)
    return render_template(
        "teach.html",
        standing=standing,
        asked=[(row, guess >= standing.threshold) for guess, row in asked],
        is_learned=_is_learned(standing),
    )


def _is_learned(standing: Standing) -> bool:
    """Whether more answers would add little, since hardly a photo is left in doubt."""
    record = standing.record
    enough = record.yes + record.no >= LEAST_ANSWERS and bool(record.precision and record.recall)
    return enough and standing.unsure <= FEW_UNSURE * standing.count


@pages.post("/teach")
@with_snapshot
def confirm(now: Snapshot) -> ResponseReturnValue:
    form = request.form
    word, yes, unsure = form["word"], set(form.getlist("yes")), set(form.getlist("unsure"))
    answers = [answer(word, p, p in yes) for p in form.getlist("shown") if p not in unsure]
    number = now.number_of(word)
    before = None if number is None else now.standing(number).record
    review().skipped[word] |= unsure
    figures = {
        name: round(100 * figure.value)
        for name in ("precision", "recall")
        if (figure := getattr(before, name, None))
    }
    return back(word=word, saved=review().save(answers), count=len(answers), **figures)
