"""A folder that DVC holds, between real clones and a remote."""

import shutil

import pytest
from helpers import REPOSITORY, run

from tagsmith import TagsmithError
from tagsmith.merging.drivers import install, settle
from tagsmith.merging.folders import update_folders

pytestmark = pytest.mark.slow
TABLE = "image,tags\na.jpg,cat\n"


class Clone:
    def __init__(self, root):
        self.root, self.photos = root, root / "photos"

    def git(self, *arguments, status=0):
        return run(self.root, "git", *arguments, status=status)

    def update(self):
        list(update_folders(self.root, [self.photos.relative_to(self.root)]))

    def add(self, name):
        (self.photos / name).write_text(name)
        with (self.photos / "labels.csv").open("a") as table:
            table.write(f"{name},dog\n")

    def commit(self, push=True):
        from dvc.repo import Repo

        self.update()
        if push:
            Repo(str(self.root)).push()
        self.git("add", "--all")
        self.git("commit", "-m", "Label")

    def pull(self, other, status=0):
        return self.git("pull", "--no-rebase", "--no-edit", other.root, status=status)

    def holds(self):
        """The photos, which must be those that the table lists."""
        rows = (self.photos / "labels.csv").read_text().split()[1:]
        files = sorted(path.name for path in self.photos.glob("*.jpg"))
        assert sorted(row.split(",")[0] for row in rows) == files
        return "".join(name[0] for name in files)


@pytest.fixture
def clones(tmp_path):
    from dvc.repo import Repo

    ana, ben = Clone(tmp_path / "ana"), Clone(tmp_path / "ben")
    ana.photos.mkdir(parents=True)
    ana.git("init", "--initial-branch=main")
    with Repo.init(str(ana.root)).config.edit() as config:
        config["core"]["remote"], config["remote"]["team"] = "team", {"url": f"{tmp_path}/remote"}
    shutil.copy(REPOSITORY / ".gitattributes", ana.root)
    (ana.photos / "a.jpg").write_text("a")
    (ana.photos / "labels.csv").write_text(TABLE)
    ana.commit()
    install(ana.root)
    run(tmp_path, "git", "clone", "ana", "ben")
    Repo(str(ben.root)).pull()
    return ana, ben


def test_a_pull_keeps_both_what_came_and_what_was_not_yet_committed(clones):
    ana, ben = clones
    ana.add("b.jpg")
    ana.commit()
    ben.add("c.jpg")
    ben.pull(ana)
    ben.update()
    assert ben.holds() == "abc"

    ana.add("d.jpg")
    ana.commit()
    ben.git("stash")
    ben.pull(ana)
    ben.update()
    assert ben.holds() == "abcd"


def test_the_folder_follows_the_branch_and_a_deleted_photo_stays_deleted(clones):
    ana, _ = clones
    ana.git("switch", "-c", "more")
    ana.add("b.jpg")
    ana.commit()
    for branch, photos in (("main", "a"), ("more", "ab")):
        ana.git("switch", branch)
        ana.update()
        assert ana.holds() == photos
    (ana.photos / "b.jpg").unlink()
    (ana.photos / "labels.csv").write_text(TABLE)
    for _ in "12":
        ana.update()
        assert ana.holds() == "a"


def test_a_clone_without_the_drivers_settles_a_merge_once_the_files_are_pushed(clones):
    ana, ben = clones
    ana.add("b.jpg")
    ana.commit(push=False)
    ben.add("c.jpg")
    ben.commit()
    assert "CONFLICT" in ben.pull(ana, status=1).stdout
    with pytest.raises(TagsmithError, match="must run `dvc push`"):
        list(settle(ben.root, None))
    run(ana.root, "dvc", "push")
    assert list(settle(ben.root, None)) == ["Merged photos.dvc"]
    ben.update()
    assert ben.holds() == "abc"


def test_two_photos_with_one_name_stop_the_merge_until_one_is_chosen(clones):
    ana, ben = clones
    for clone in clones:
        (clone.photos / "b.jpg").write_text(clone.root.name)
        clone.commit()
    assert "both sides changed photos/b.jpg" in ana.pull(ben, status=1).stderr
    assert "<<<<<<<" in (ana.root / "photos.dvc").read_text()
    list(settle(ana.root, "theirs"))
    ana.update()
    assert (ana.photos / "b.jpg").read_text() == "ben"
