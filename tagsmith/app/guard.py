"""The one layer that decides who is answered. It refuses by default, so no route can forget it."""

import secrets

from flask import Flask, Response, redirect, request
from werkzeug.wrappers import Response as AnyResponse

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask, port: int) -> str:
    """Returns the address that lets a browser in."""
    token, cookie = secrets.token_urlsafe(24), f"tagsmith-{port}"
    hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]

    def is_token(text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), token.encode())

    @app.before_request
    def admit() -> AnyResponse | None:
        if (host := request.headers.get("Host")) not in hosts:
            return _refusal("This page is served only to the machine that it runs on.")
        if request.method == "GET" and is_token(request.args.get("token", "")):
            (welcome := redirect("/")).set_cookie(cookie, token, httponly=True, samesite="Lax")
            return welcome
        if not is_token(request.cookies.get(cookie, "")):
            return _refusal("Open the address that `tagsmith review` printed, with its token.")
        if request.method not in ("GET", "HEAD") and request.origin != f"http://{host}":
            return _refusal("Another site may not change this project.")
        return None

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return f"http://{hosts[0]}/?token={token}"


def _refusal(reason: str) -> Response:
    return Response(reason, 403, mimetype="text/plain")
