"""What is known of the public data sets. Their addresses are in params.yaml."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Benchmark:
    counts: dict[str, int]
    """How many `images` and `test images` a complete copy has."""
    checksum: str | None = None
    """Of the published archive."""
    content: str | None = None
    """Of the images, for an archive whose bytes vary from download to download."""


CATALOGUE = {
    "corel5k": Benchmark({"images": 4999, "test images": 499}, content="fd962354e4209b55"),
    "labelme": Benchmark({"images": 2688}),
    "voc2007": Benchmark(
        {"images": 5011, "test images": 2510}, "md5:c52e279531787c972589f7e41ab4ae64"
    ),
    "voc2012": Benchmark(
        {"images": 11540, "test images": 5823}, "md5:6cd6e144f989b92b3379bac3b3de84fd"
    ),
}
