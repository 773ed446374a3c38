"""Serving the review page, on loopback alone."""

import errno
import logging
import socket
from collections.abc import Callable
from pathlib import Path

import waitress
from flask import Flask, send_file

from tagsmith.app.guard import guard
from tagsmith.app.pages import check, common, find, finish, photo, teach, words
from tagsmith.app.review import Review
from tagsmith.core.errors import TagsmithError
from tagsmith.core.progress import hush
from tagsmith.evaluation.pages import THEME
from tagsmith.project.project import Project

USUAL_PORT = 8642


def serve(folder: Path, port: int | None, announce: Callable[[str], None]) -> None:
    project = Project.open(folder)
    listener = _listen(port)
    app = Flask("tagsmith.app")
    address = guard(app, listener.getsockname()[1])
    app.extensions["review"] = review = Review(project)
    for module in (common, words, teach, find, photo, check, finish):
        app.register_blueprint(module.pages)
    app.add_url_rule("/theme.css", "theme", lambda: send_file(THEME))
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a grid of photos always queues
    hush()
    review.start()
    announce(address)
    waitress.serve(app, sockets=[listener], threads=6, max_request_body_size=2**20, _quiet=True)


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listen(0)
        raise TagsmithError(f"can't use port {port}: {error.strerror}; choose another") from error
