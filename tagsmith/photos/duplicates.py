"""Finding copies and near-copies (resized, recompressed, retouched) of one picture."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image
from scipy.fft import dctn
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

MAX_DIFFERENT_BITS = 6
BLOCK = 1024


def perceptual_hash(image: Image.Image) -> int | None:
    """64 bits, from the picture's lowest frequencies. A blank picture has none."""
    grey = np.asarray(image.convert("L").resize((32, 32), Image.Resampling.LANCZOS), np.float32)
    low = dctn(grey, norm="ortho")[1:9, 1:9].ravel()
    if np.median(np.abs(low)) < 1:  # the bits would be rounding noise
        return None
    return int.from_bytes(np.packbits(low > np.median(low)).tobytes())


def duplicate_groups(
    identities: Sequence[str],
    perceptual_hashes: Sequence[int | None],
    folders: Sequence[str] | None = None,
) -> np.ndarray:
    """A number per image, shared by copies, near-copies and, if given, images in one folder."""
    pairs = [_equal_pairs(identities), *_near_pairs(perceptual_hashes)]
    if folders is not None:
        pairs.append(_equal_pairs(folders))
    first, second = np.concatenate(pairs, axis=1)
    graph = coo_array((np.ones(len(first), bool), (first, second)), shape=(len(identities),) * 2)
    return connected_components(graph, directed=False)[1]


def _equal_pairs(values: Sequence[object]) -> np.ndarray:
    first: dict[object, int] = {}
    return np.array([range(len(values)), [first.setdefault(v, i) for i, v in enumerate(values)]])


def _near_pairs(perceptual_hashes: Sequence[int | None]) -> Iterator[np.ndarray]:
    rows = np.flatnonzero([bits is not None for bits in perceptual_hashes])
    bits = np.array([perceptual_hashes[row] for row in rows.tolist()], np.uint64)
    # Hashes that differ in at most 6 bits agree on one of 7 pieces: compare only those.
    for piece in range(MAX_DIFFERENT_BITS + 1):
        keys = (bits >> np.uint64(9 * piece)) & np.uint64(511)
        for key in np.unique(keys):
            bucket = np.flatnonzero(keys == key)
            for start in range(0, len(bucket), BLOCK):
                block = bucket[start : start + BLOCK]
                near = np.bitwise_count(bits[block, None] ^ bits[bucket]) <= MAX_DIFFERENT_BITS
                first, second = np.nonzero(near)
                yield rows[np.array([block[first], bucket[second]])]
