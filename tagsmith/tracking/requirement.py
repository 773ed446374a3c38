"""The requirement that installs this very tagsmith again."""

import json
from importlib.metadata import distribution


def requirement() -> str:
    installed = distribution("tagsmith")
    if not (recorded := installed.read_text("direct_url.json")):
        return f"tagsmith=={installed.version}"
    origin = json.loads(recorded)  # PEP 610
    if vcs := origin.get("vcs_info"):
        return f"tagsmith @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return f"tagsmith @ {origin['url']}"


def pythons() -> str:
    """The versions of Python that it runs on. uv refuses a project that claims others too."""
    return distribution("tagsmith").metadata["Requires-Python"]
