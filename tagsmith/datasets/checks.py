"""What must hold of a manifest before anything trains on it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from tagsmith.core.hashing import digest
from tagsmith.core.manifest import SPLITS, Manifest
from tagsmith.core.words import label_key
from tagsmith.datasets.catalogue import Benchmark


@dataclass(frozen=True)
class Check:
    """One of Great Expectations' expectations, about a column with a name for each of its rows."""

    claim: str
    remedy: str
    values: pd.Series
    expectation: str
    arguments: dict[str, Any] = field(default_factory=dict)
    gates: bool = True


def checks_for(manifest: Manifest, benchmark: Benchmark | None) -> Iterator[Check]:
    images = manifest.images.set_index("id", drop=False).rename_axis(None)
    vocabulary = pd.Series(manifest.vocabulary, manifest.vocabulary, dtype=object)
    rebuild = "run `dvc repro --force prepare` to make the manifest again"
    used = pd.concat([images[c] for c in ("labels", "denied", "ignored")]).explode().dropna()
    # A project that is taught by answers sets no photos aside, and may start from bare words.
    taught = (images["split"] == "train").all() and (images["rest"] != "no").all()
    sizes = images["split"].value_counts().reindex(SPLITS[:1] if taught else SPLITS, fill_value=0)

    yield Check("every image has an id", rebuild, images["id"], "NotBeNull")
    yield Check("ids are unique", "list each image once", images["id"], "BeUnique")
    yield Check(
        "every image is in a split", rebuild, images["split"].fillna(""), "BeInSet", _among(SPLITS)
    )
    yield Check(
        "labels are in the vocabulary", rebuild, used, "BeInSet", _among(manifest.vocabulary)
    )
    yield Check(
        "no word is both yes and no",
        rebuild,
        pd.Series([len({*a} & {*b}) for a, b in images[["labels", "denied"]].values], images.index),
        "BeBetween",
        {"max_value": 0},
    )
    yield Check(
        "no label has two spellings",
        "map one to the other under `synonyms`",
        vocabulary.map(label_key),
        "BeUnique",
    )
    yield Check(
        "no split is empty",
        "add images, or with `keep_together: folders` add folders",
        sizes,
        "BeBetween",
        {"min_value": 1},
    )
    yield Check(
        "no image's content is in two splits",
        "remove one of each pair of copies, or put both in one split",
        _splits_spanned(images, "hash"),
        "BeBetween",
        {"max_value": 1},
    )
    yield Check(
        "every split has a tagged image",
        "tag more images; nothing can be measured without",
        images["labels"].map(len).groupby(images["split"]).sum(),
        "BeBetween",
        {"min_value": 1},
        gates=not taught,
    )
    if benchmark:
        yield from _benchmark_checks(images, benchmark)
    trained = images["labels"][images["split"] == "train"].explode().value_counts()
    yield Check(
        "every label has a training image",
        "add examples; without any, only fusion-best can give the label",
        trained.reindex(manifest.vocabulary, fill_value=0),
        "BeBetween",
        {"min_value": 1},
        gates=False,
    )
    yield Check(
        "no near-duplicates lie in two splits",
        "they flatter the test figures; move them to one split if the splits are yours",
        _splits_spanned(images, "group"),
        "BeBetween",
        {"max_value": 1},
        gates=False,
    )


def _benchmark_checks(images: pd.DataFrame, benchmark: Benchmark) -> Iterator[Check]:
    remedy = "this copy is incomplete or changed; get it again from its source"
    found = {"images": len(images), "test images": int((images["split"] == "test").sum())}
    for name, count in benchmark.counts.items():
        values = pd.Series({f"{found[name]} {name}": found[name]})
        yield Check(f"there are {count} {name}", remedy, values, "BeInSet", _among([count]))
    if benchmark.content:
        content = pd.Series({"the images": digest(sorted(images["hash"]))})
        yield Check(
            "the images are the published ones",
            "figures measured on another copy may differ from the documented ones",
            content,
            "BeInSet",
            _among([benchmark.content]),
        )


def _among(values: Any) -> dict[str, Any]:
    return {"value_set": list(values)}


def _splits_spanned(images: pd.DataFrame, column: str) -> pd.Series:
    spanned = images.groupby(column)["split"].transform("nunique")
    spanned.index = pd.Index(images["id"] + " (" + images["split"] + ")")
    return spanned.iloc[images[column].to_numpy().argsort(kind="stable")]  # copies side by side
