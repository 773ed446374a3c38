"""Finish: save the model, preview its tags, and write them."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from tagsmith.app.pages.common import back, review
from tagsmith.project.finishing import Finishing

pages = Blueprint("finish", __name__)
STEPS = {
    "save": ("Saving the model", Finishing.save),
    "unsave": ("Going back to the earlier model", Finishing.unsave),
    "preview": ("Previewing the tags", Finishing.preview),
    "write": ("Writing the tags", Finishing.write),
    "unwrite": ("Taking the tags back", Finishing.unwrite),
}


@pages.get("/finish")
def show() -> str:
    return render_template("finish.html", finishing=Finishing(review().space), job=review().job)


@pages.post("/finish/<step>")
def start(step: str) -> ResponseReturnValue:
    title, work = STEPS.get(step) or abort(404)
    finishing = Finishing(review().space)
    embed = step == "write" and "embed" in request.form
    with review().lock:
        review().job.start(title, finishing.write(embed=True) if embed else work(finishing))
    return back()
