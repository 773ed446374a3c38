"""Where pretrained weights come from. Finding them imports no torch."""

from dataclasses import dataclass
from pathlib import Path

from tagsmith.cache.files import remembered_hash
from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import read_json
from tagsmith.core.progress import say
from tagsmith.datasets.download import download

LONGEST_WAIT = 24 * 3600
"""Seconds. Behind a proxy, people set the hub's timeouts to years, and its client overflows."""


@dataclass(frozen=True)
class Weights:
    backbone: str
    path: Path
    revision: str
    licence: str

    @property
    def hash(self) -> str:
        return remembered_hash(self.path)


@dataclass(frozen=True)
class OnHub:
    """A repository on Hugging Face."""

    repository: str
    commit: str | None = None
    """Without it, the one that this machine first downloaded."""
    licence: str | None = None
    """Without it, the one that timm's config names."""

    @property
    def revision(self) -> str:
        return f"{self.repository}@{self._commit()}"

    def fetch(self, backbone: str) -> Weights:
        licence = self.licence or read_json(self.file("config.json"))["pretrained_cfg"].get(
            "license", f"see huggingface.co/{self.repository}"
        )
        return Weights(backbone, self.file("model.safetensors"), self.revision, licence)

    def file(self, name: str) -> Path:
        return _hub_file(self.repository, name, self._commit())

    def _commit(self) -> str:
        return self.commit or _hub_file(self.repository, "config.json", None).parent.name


@dataclass(frozen=True)
class AtAddress:
    url: str
    checksum: str
    revision: str
    licence: str

    def fetch(self, backbone: str) -> Weights:
        remedy = "fetch it elsewhere and set `weights` to the file, or choose another backbone"
        path = download(self.url, self.checksum, remedy)
        return Weights(backbone, path, self.revision, self.licence)


def _hub_file(repository: str, name: str, commit: str | None) -> Path:
    """Once cached, a file is used without asking the network."""
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repository, name, revision=commit), str):
        return Path(cached)
    say(f"Downloading {name} of {repository}")
    for timeout in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
        setattr(constants, timeout, min(getattr(constants, timeout), LONGEST_WAIT))
    try:
        return Path(hf_hub_download(repository, name, revision=commit))
    except Exception as error:  # the client's exceptions share no base class
        raise TagsmithError(
            f"can't download {name} of {repository} from Hugging Face ({type(error).__name__}); "
            "check the backbone's name, the network and the disk, or set `weights` to a local file"
        ) from error
