"""Seeded fuzzing of what reads and writes keywords, in sidecars and inside photos.

`PYTHONPATH=tests python -m photos.fuzzing SECONDS [SEED]` runs it for as long as you like.

Each case damages a sidecar or a photo's metadata, then reads, tags and untags the photo. A refusal
is right. A traceback, a hang, a changed picture or a change to people's keywords is not.
"""

import io
import itertools
import random
import sys
import time
import traceback
from collections import Counter
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from labels.fuzzing import CPU_SECONDS_FOR_A_HANG, time_limit
from lxml import etree
from PIL import Image, PngImagePlugin

from tagsmith import TagsmithError
from tagsmith.core.keyword_paths import path_of, tidy_path
from tagsmith.photos import xmp
from tagsmith.photos.keywords import keywords_by_people
from tagsmith.photos.record import CREATED, EMBEDDED, JOINED
from tagsmith.photos.spelling import KEYWORD_FIELDS, key
from tagsmith.photos.tag_writing import give_tags

WORDS = ["cat", "Cat", "Oslo", "Places", "Turkey", "AC/DC", "Smith, John", "é", "<&>", "猫", "007"]
ODD = ["", " ", "|", "/", ",", "a||b", "\u200b", "x" * 3000, "|".join("ab" * 100), "a," * 200]
NOTES = ["Tags", "FiledTags", "Rejected", "FiledRejected", "CopiedKeywords", "DeletedKeywords"]
NOTES += ["CopiedProperties", "StartedFields", "RepeatedKeywords"]
SPLINTERS = [b"\0", b"\xff\xfe", b"&e;", b"<!--", b"<![CDATA[", b"<?xpacket end", b"<a>" * 300]
SPLINTERS += [b"<rdf:li/>", b"<rdf:Description/>", b' dc:subject="x"', b"<!-- c -->", b"<?p?>"]


def keyword(dice):
    return tuple(dice.sample(WORDS, dice.choice([1, 1, 2, 3])))


def bag(texts):
    return f"<rdf:Bag>{''.join(f'<rdf:li>{escape(text)}</rdf:li>' for text in texts)}</rdf:Bag>"


def packet(dice, is_odd):
    """A sound one is as a manager writes it. In an odd one, fields and our record disagree."""
    keywords = [keyword(dice) for _ in range(dice.randrange(4))]
    fields = {
        field: [separator.join(k if separator else k[-1:]) for k in keywords]
        for field, separator in KEYWORD_FIELDS.items()
        if dice.random() < 0.7
    }
    if not is_odd and "lr:hierarchicalSubject" not in fields:
        fields.pop("digiKam:TagsList", None)  # alone, its AC/DC may well be two levels
    if is_odd:
        for field in dice.sample([*KEYWORD_FIELDS, *(f"tagsmith:{note}" for note in NOTES)], 4):
            texts = [*ODD, *KEYWORD_FIELDS, *(path_of(keyword(dice)) for _ in range(20))]
            fields[field] = dice.sample(texts, dice.randrange(4))
        fields["tagsmith:Role"] = dice.sample([CREATED, JOINED, EMBEDDED, "?"], dice.randrange(3))
    lists = (f"<{field}>{bag(texts)}</{field}>" for field, texts in fields.items())
    names = " ".join(f'xmlns:{p}="{uri}"' for p, uri in xmp.NAMESPACES.items() if p != "xml")
    return (
        f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF {names}><rdf:Description xmp:Rating="4">'
        f"{''.join(lists)}</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def reshaped(content, dice):
    """Still XML, with elements that are moved, repeated, renamed or given text."""
    root = etree.fromstring(content)
    for _ in range(dice.randint(1, 3)):
        element, other = (dice.choice(list(root.iter())) for _ in range(2))
        match dice.randrange(5):
            case 0:
                other.append(deepcopy(element))
            case 1 if element is not root:
                element.getparent().remove(element)
            case 2:
                element.tag = other.tag
            case 3:
                element.set(other.tag, dice.choice(WORDS))
            case _:
                element.text = dice.choice(WORDS + ODD)
    return etree.tostring(root, encoding=dice.choice(["utf-8"] * 4 + ["utf-16", "latin1"]))


def damaged(content, dice):
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(content) + 1)
        new = dice.choice([dice.randbytes(1), dice.choice(SPLINTERS), b""])
        content = content[:at] + new + content[at + dice.choice([0, 1, 1, 20]) :]
    return content


def metadata(dice, is_odd):
    content = packet(dice, is_odd)
    return (
        dice.choice([reshaped, reshaped, damaged, lambda c, _: c])(content, dice)
        if is_odd
        else content
    )


def photo_file(dice, is_odd):
    kind, inside = dice.choice(["JPEG", "JPEG", "MPO", "PNG", "TIFF"]), metadata(dice, is_odd)
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x9C9E] = ";".join(keyword(dice)[1:]).encode("utf-16-le") + b"\0\0"
    words = [word.encode(dice.choice(["utf-8", "cp1252"]), "ignore") for word in keyword(dice)[1:]]
    iptc = b"".join(b"\x1c\x02\x19" + len(word).to_bytes(2) + word for word in words)
    resource = (
        b"Photoshop 3.0\08BIM\x04\x04\0\0" + len(iptc).to_bytes(4) + iptc + bytes(len(iptc) % 2)
    )
    text.add(b"iTXt", b"XML:com.adobe.xmp\0\0\0\0\0" + inside)
    image = Image.new("RGB", (8, 8), "teal")
    options = {
        "JPEG": {"xmp": inside, "extra": b"\xff\xed" + (len(resource) + 2).to_bytes(2) + resource},
        "MPO": {"save_all": True, "append_images": [image]},
        "PNG": {"pnginfo": text},
    }
    if kind == "TIFF":
        exif[700] = inside
    image.save(file := io.BytesIO(), kind, exif=exif, **options.get(kind, {}))
    return damaged(file.getvalue(), dice) if is_odd and dice.random() < 0.4 else file.getvalue()


def said(photo):
    return {tidy_path(path_of(key(keyword))) for keyword in keywords_by_people(photo)}


def pixels(photo):
    try:
        return Image.open(photo).tobytes()
    except Exception:
        return None


def run_case(seed, folder):
    dice = random.Random(seed)
    odd = dice.choice(["sidecar", "sidecar", "photo", "none"])
    (photo := folder / "a.jpg").write_bytes(photo_file(dice, odd == "photo"))
    if odd == "sidecar" or dice.random() < 0.3:
        name = dice.choice(["a.jpg.xmp", "a.xmp"])
        (folder / name).write_bytes(metadata(dice, odd == "sidecar"))
    original, picture, keywords = photo.read_bytes(), pixels(photo), said(photo)
    embed = dice.random() < 0.5
    for count in (3, 2, 0):
        give_tags(photo, [keyword(dice) for _ in range(count)], xmp=not embed, embed=embed)
        assert pixels(photo) == picture if embed else photo.read_bytes() == original
        now = said(photo)
        assert odd != "none" or now == keywords, f"{keywords} became {now}"


def outcome(seed):
    """`read`, `refused`, or what went wrong."""
    start = time.process_time()
    with TemporaryDirectory() as folder:
        try:
            run_case(seed, Path(folder))
            result = "read"
        except TagsmithError:
            result = "refused"
        except Exception:
            result = f"seed {seed}: {traceback.format_exc(-3)}"
    return f"seed {seed} hangs" if time.process_time() - start > CPU_SECONDS_FOR_A_HANG else result


def main(seconds, first_seed=0):
    end, counts = time.monotonic() + seconds, Counter()
    for seed in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(first_seed)):
        with time_limit():
            result = outcome(seed)
        if result not in ("read", "refused"):
            print(result, flush=True)
            result = "failed"
        counts[result] += 1
    print(dict(counts))
    return bool(counts["failed"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
