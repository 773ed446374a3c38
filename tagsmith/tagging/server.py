"""A tagger over HTTP. It takes the requests that MLflow's server does, and needs no MLflow."""

import base64
import binascii
import logging
import socket
from collections.abc import Callable
from typing import Any

import waitress
from flask import Flask, request
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import BadRequest, HTTPException

from tagsmith.core.errors import TagsmithError
from tagsmith.core.settings import Settings
from tagsmith.tagging.tagger import Tagger

LARGEST_REQUEST = 256 * 2**20


class Params(Settings):
    top: int | None = None
    precision: float | None = None
    recall: float | None = None


class Row(BaseModel):
    image: str


class Column(BaseModel):
    image: list[str] | str


class Split(BaseModel):
    columns: list[str]
    data: list[list[Any]]


class Invocation(BaseModel):
    """Images as base64, in any one of MLflow's layouts."""

    dataframe_records: list[Row] | None = None
    dataframe_split: Split | None = None
    inputs: Column | list[Row] | None = None
    instances: Column | list[Row] | None = None
    params: Params | None = None

    def images(self) -> list[str]:
        match [table for name, table in self if name != "params" and table is not None]:
            case [Column(image=images)]:
                return [images] if isinstance(images, str) else images
            case [Split(columns=columns, data=data)]:
                return [Row(**dict(zip(columns, row, strict=False))).image for row in data]
            case [list(rows)]:
                return [row.image for row in rows]
        raise BadRequest('send {"dataframe_records": [{"image": BASE64}, ...]}')


def service(tagger: Tagger) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.json.sort_keys = False  # type: ignore[attr-defined]  # the best tag comes first

    @app.get("/ping")
    @app.get("/health")
    def ping() -> str:
        return "\n"

    @app.post("/invocations")
    def invocations() -> dict[str, Any]:
        try:
            asked = Invocation.model_validate(request.get_json())
            # As in MLflow's signature, 0 stands for an option that is not given.
            options = {name: value for name, value in asked.params or () if value}
            results = tagger.tag(list(map(_decoded, asked.images())), **options)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"])) or "the request"
            raise BadRequest(f"{place}: {fault['msg']}") from error
        except TagsmithError as error:
            raise BadRequest(str(error)) from error
        answers = [{"error": r.error} if r.error else {"tags": r.tags} for r in results]
        return {"predictions": answers}

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> tuple[dict[str, Any], int]:
        code = error.name.upper().replace(" ", "_")
        return {"error_code": code, "message": error.description}, error.code or 500

    return app


def _decoded(image: str) -> bytes:
    try:
        return base64.b64decode("".join(image.split()), validate=True)
    except (binascii.Error, ValueError) as error:
        raise BadRequest("an image must be a file's bytes, as base64") from error


def serve(tagger: Tagger, host: str, port: int, announce: Callable[[str], None]) -> None:
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        raise TagsmithError(f"can't listen on {host}:{port}: {error.strerror}") from error
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    announce(f"http://{host}:{listener.getsockname()[1]}/invocations")
    waitress.serve(
        service(tagger), sockets=[listener], max_request_body_size=LARGEST_REQUEST, _quiet=True
    )
