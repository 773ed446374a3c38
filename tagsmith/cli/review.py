"""The command that opens the review page."""

import webbrowser
from pathlib import Path
from threading import Thread
from typing import Annotated

from typer import Argument, Option


def review(
    folder: Annotated[Path, Argument(help="The project.")] = Path(),
    port: Annotated[
        int | None,
        Option(help="The port on 127.0.0.1. By default, 8642 or a free one.", min=0, max=65535),
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Teach a project in the browser."""
    from tagsmith.app.server import serve

    def announce(address: str) -> None:
        print(f"Open {address}\nAnswers are saved as you give them. Ctrl+C stops.", flush=True)
        if not no_browser:
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(folder, port, announce)
