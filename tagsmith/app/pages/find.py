"""Find: search by a word, a description or likeness, and make a word of the search."""

import numpy as np
from flask import Blueprint, render_template, request

from tagsmith.app import finding
from tagsmith.app.pages.common import GRID, row_of, with_snapshot
from tagsmith.app.snapshot import Snapshot
from tagsmith.core.words import tidy

pages = Blueprint("find", __name__)
MOST_SHOWN = 40 * GRID


@pages.get("/find")
@with_snapshot
def show(now: Snapshot) -> str:
    query, like = tidy(request.args.get("q", "")), request.args.get("like")
    count = int(np.clip(request.args.get("count", 2 * GRID, int), 1, MOST_SHOWN))
    word = now.number_of(query) if query else None
    if like:
        rows = finding.by_likeness(now, row_of(now, like), count)
    elif word is not None:
        rows = finding.by_word(now, word, count)
    elif query:
        rows = finding.by_description(now, query, count) if now.reads_text else np.zeros(0, int)
    else:
        rows = np.argsort(now.summary_rows)[:count]
    return render_template(
        "find.html",
        query=query,
        like=like,
        word=None if word is None else now.words[word],
        rows=rows.tolist(),
        more=count + 2 * GRID if len(rows) == count < MOST_SHOWN else None,
    )
