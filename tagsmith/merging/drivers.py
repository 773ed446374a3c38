"""The two ways to merge that `.gitattributes` names.

`merge=tagsmith` is for what people write. `merge=generated` keeps our side, since `dvc repro`
writes those files again. Git learns of neither from a clone, so each run of the pipeline tells it.
"""

import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.core.programs import git
from tagsmith.merging.files import merged_file
from tagsmith.merging.values import Keep, Versions

REMEDY = "Settle that by hand, or with `tagsmith merge --keep ours` or `--keep theirs`"


def install(root: Path) -> None:
    python = shlex.quote(Path(sys.executable).as_posix())
    drivers = {"tagsmith": f"{python} -P -m tagsmith.merging %O %A %B %P", "generated": "true"}
    for name, command in drivers.items():
        key = f"merge.{name}.driver"
        if os.fsdecode(git(root, "config", "--local", key).stdout).strip() != command:
            git(root, "config", "--local", key, command)


def merged(root: Path, contents: Versions[bytes], name: str, keep: Keep = None) -> bytes:
    if not name.endswith(".dvc"):
        return merged_file(contents, name, keep)
    from tagsmith.merging.folders import merged_pointer  # DVC is slow to import

    return merged_pointer(root, contents, name, keep)


def settle(root: Path, keep: Keep) -> Iterator[str]:
    """Resolve and stage what git left in conflict, as in a clone that had no drivers yet."""
    install(root)
    unmerged = git(root, "diff", "--name-only", "--diff-filter=U", "--relative", "-z").stdout
    faults = []
    for name in filter(None, os.fsdecode(unmerged).split("\0")):
        try:
            _settle_file(root, name, keep)
            yield f"Merged {name}"
        except TagsmithError as error:
            faults.append(str(error))
    if faults:
        raise TagsmithError("\n".join([*faults, REMEDY]))


def _settle_file(root: Path, name: str, keep: Keep) -> None:
    shown = Versions(1, 2, 3).map(lambda stage: git(root, "show", f":{stage}:./{name}"))
    contents = shown.map(lambda side: None if side.returncode else side.stdout)
    driver = git(root, "check-attr", "-z", "merge", "--", name).stdout.split(b"\0")[2]
    if driver == b"generated":
        content = contents.ours
    elif driver != b"tagsmith":
        raise TagsmithError(f"{name} is not tagsmith's to merge; resolve it, and `git add` it")
    elif contents.ours is None or contents.theirs is None:
        content = contents.pick(name, keep)
    else:
        content = merged(root, contents.map(lambda side: side or b""), name, keep)
    if content is None:
        (root / name).unlink(missing_ok=True)
    else:
        (root / name).write_bytes(content)
    if (staged := git(root, "add", "--all", "--", f":(literal){name}")).returncode:
        raise TagsmithError(f"git can't stage {name}: {os.fsdecode(staged.stderr).strip()}")
