"""Finding a backbone's pretrained weights, without importing torch."""

import os
from dataclasses import dataclass
from pathlib import Path

from tagsmith.cache.store import per_file
from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import file_hash, read_json
from tagsmith.core.progress import say
from tagsmith.datasets.download import download

ALEXNET_URL = "https://download.pytorch.org/models/alexnet-owt-7be5be79.pth"
ALEXNET_CHECKSUM = "sha256:7be5be79"  # torchvision publishes only the start, in the file's name
REPOSITORIES = {
    "dinov2-small": "timm/vit_small_patch14_dinov2.lvd142m",
    "siglip2-base": "google/siglip2-base-patch16-224",
}
"""The transformers that have a fast path. Any other name but `alexnet` is timm's."""


@dataclass(frozen=True)
class Weights:
    backbone: str
    path: Path
    revision: str
    licence: str

    @property
    def hash(self) -> str:
        return str(per_file("hashes", file_hash)(self.path))


def find_weights(backbone: str, local_file: Path | None = None) -> Weights:
    """The weights in `local_file`, or else the published ones, downloaded on first use."""
    if local_file:
        if not local_file.is_file():
            raise TagsmithError(f"the weights file {local_file} does not exist")
        return Weights(backbone, local_file, f"file {local_file.name}", "that of the weights file")
    if backbone == "alexnet":
        remedy = "fetch it elsewhere and set `weights` to the file, or choose another backbone"
        path = download(ALEXNET_URL, ALEXNET_CHECKSUM, remedy)
        return Weights(backbone, path, "IMAGENET1K_V1", "BSD-3-Clause; ImageNet's terms")
    repository = REPOSITORIES.get(backbone) or _timm_repository(backbone)
    path = hub_file(repository, "model.safetensors")
    return Weights(backbone, path, f"{repository}@{path.parent.name}", _licence(repository))


def hub_file(repository: str, name: str) -> Path:
    """A file from Hugging Face. Once cached, it is used without asking the network."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repository, name), str):
        return Path(cached)
    say(f"Downloading {name} of {repository}")
    try:
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # the client's exceptions share no base class
        raise TagsmithError(
            f"can't download {name} of {repository} from Hugging Face ({type(error).__name__}); "
            "check the backbone's name and the network, or set `weights` to a local file"
        ) from error


def _timm_repository(name: str) -> str:
    if "." in name:
        return f"timm/{name}"
    import timm

    config = timm.get_pretrained_cfg(name)
    if not config or not config.hf_hub_id:
        raise TagsmithError(
            f"unknown backbone {name!r}; choose alexnet, {', '.join(REPOSITORIES)}, "
            "or a pretrained timm model such as resnet50.a1_in1k"
        )
    return str(config.hf_hub_id)


def _licence(repository: str) -> str:
    if repository in REPOSITORIES.values():
        return "apache-2.0"
    config = read_json(hub_file(repository, "config.json"))
    return str(config["pretrained_cfg"].get("license", f"see huggingface.co/{repository}"))
