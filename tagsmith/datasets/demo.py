"""The demo data set: drawn scenes whose labels co-occur, as boats do with water."""

import csv
import random
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageDraw

SCENES = 240
WIDTH, HEIGHT = 256, 192
Colour = tuple[int, int, int]

SETTINGS = {"water": (40, 100, 180), "grass": (70, 150, 60), "desert": (220, 190, 120)}
CHANCES: dict[str, dict[str, float]] = {
    "sun": {"day": 0.5},
    "moon": {"night": 0.6},
    "stars": {"night": 0.85},
    "rainbow": {"day": 0.06},
    "cloud": {"day": 0.45, "night": 0.1},
    "mountain": {"grass": 0.4, "desert": 0.4, "water": 0.15},
    "balloon": {"day": 0.08},
    "lighthouse": {"water": 0.12},
    "house": {"grass": 0.45, "desert": 0.1},
    "tree": {"grass": 0.7},
    "cactus": {"desert": 0.65},
    "boat": {"water": 0.65},
}
"""How likely each thing is, given the time or the setting. They are drawn in this order."""


def draw_demo(folder: Path, scenes: int = SCENES, seed: int = 0) -> None:
    """Write the scenes, and `labels.csv` beside them."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "labels.csv").open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["image", "tags"])
        for number in range(scenes):
            image, labels = scene(number, seed)
            image.save(folder / f"scene-{number:03}.jpg", quality=90)
            table.writerow([f"scene-{number:03}.jpg", "; ".join(labels)])


def scene(number: int, seed: int = 0) -> tuple[Image.Image, list[str]]:
    chance = random.Random(f"{seed}/{number}")
    time, setting = chance.choice(["day", "day", "night"]), chance.choice(list(SETTINGS))
    things = [
        thing
        for thing, given in CHANCES.items()
        if chance.random() < given.get(time, given.get(setting, 0))
    ]
    painter = _Painter(chance, night=time == "night")
    painter.backdrop(SETTINGS[setting])
    for thing in things:
        paint: Callable[[], None] = getattr(painter, thing)
        paint()
    return painter.image, [setting, *things, *(["night"] if time == "night" else [])]


class _Painter:
    """Each thing is drawn around a random anchor, in units of a random size."""

    def __init__(self, chance: random.Random, night: bool) -> None:
        self.chance, self.night = chance, night
        self.image = Image.new("RGB", (WIDTH, HEIGHT))
        self.draw = ImageDraw.Draw(self.image)
        self.horizon = chance.randint(90, 130)
        self.sky = self.vary((15, 20, 60) if night else (140, 195, 245))
        self.x = self.y = self.unit = 0.0

    def vary(self, colour: Colour, light: float = 1) -> Colour:
        r, g, b = (min(255, max(0, int(c * light) + self.chance.randint(-18, 18))) for c in colour)
        return r, g, b

    def lit(self, colour: Colour) -> Colour:
        return self.vary(colour, 0.6 if self.night else 1)

    def anchor(self, top: float, bottom: float) -> None:
        self.x, self.y = self.chance.uniform(25, WIDTH - 25), self.chance.uniform(top, bottom)
        self.unit = self.chance.uniform(1.3, 2.3)

    def in_sky(self) -> None:
        self.anchor(22, self.horizon - 45)

    def on_ground(self) -> None:
        self.anchor(self.horizon + 15, HEIGHT - 12)

    def points(self, *xy: float) -> list[float]:
        return [(self.x, self.y)[i % 2] + self.unit * value for i, value in enumerate(xy)]

    def shape(self, colour: Colour, *xy: float) -> None:
        self.draw.polygon(self.points(*xy), colour)

    def box(self, colour: Colour, *xy: float) -> None:
        self.draw.rectangle(self.points(*xy), colour)

    def oval(self, colour: Colour, *xy: float) -> None:
        self.draw.ellipse(self.points(*xy), colour)

    def backdrop(self, ground: Colour) -> None:
        self.draw.rectangle((0, 0, WIDTH, HEIGHT), self.sky)
        self.draw.rectangle((0, self.horizon, WIDTH, HEIGHT), self.lit(ground))
        for _ in range(14):
            self.on_ground()
            self.oval(self.lit(ground), -14, -1.5, 14, 1.5)

    def sun(self) -> None:
        self.in_sky()
        self.oval(self.vary((255, 220, 60)), -9, -9, 9, 9)

    def moon(self) -> None:
        self.in_sky()
        self.oval((240, 240, 220), -9, -9, 9, 9)
        self.oval(self.sky, -4, -11, 12, 6)

    def stars(self) -> None:
        for _ in range(30):
            self.anchor(2, self.horizon - 8)
            self.oval((255, 255, 230), -0.6, -0.6, 0.6, 0.6)

    def rainbow(self) -> None:
        self.anchor(self.horizon, self.horizon)
        for band, colour in enumerate(("red", "orange", "yellow", "green", "blue", "purple")):
            radius = 42 - 2 * band
            self.draw.arc(self.points(-radius, -radius, radius, radius), 180, 360, colour, 5)

    def cloud(self) -> None:
        self.in_sky()
        for shift, rise in ((-10, 0), (0, -4), (10, 0)):
            self.oval(self.lit((245, 245, 245)), shift - 9, rise - 5, shift + 9, rise + 6)

    def mountain(self) -> None:
        self.anchor(self.horizon, self.horizon)
        self.shape(self.lit((115, 110, 120)), -36, 0, 0, -32, 36, 0)
        self.shape(self.lit((245, 245, 250)), -9, -24, 0, -32, 9, -24, 0, -21)

    def balloon(self) -> None:
        self.in_sky()
        self.shape((90, 60, 30), -6, 4, 6, 4, 2, 15, -2, 15)
        self.oval(self.vary((220, 50, 90)), -8, -11, 8, 8)

    def lighthouse(self) -> None:
        self.on_ground()
        self.shape(self.lit((245, 245, 245)), -6, 0, -4, -34, 4, -34, 6, 0)
        for top in (-10, -24):
            self.box(self.lit((210, 40, 40)), -5, top, 5, top + 6)
        self.box((255, 235, 120), -3, -39, 3, -34)

    def house(self) -> None:
        self.on_ground()
        self.box(self.lit((235, 220, 190)), -13, -15, 13, 0)
        self.shape(self.lit((170, 50, 40)), -16, -15, 0, -27, 16, -15)
        self.box((80, 50, 30), -8, -10, -3, 0)
        self.box((255, 225, 110), 3, -11, 9, -5)

    def tree(self) -> None:
        self.on_ground()
        self.box(self.lit((100, 65, 30)), -2, -16, 2, 0)
        self.oval(self.lit((25, 100, 35)), -11, -34, 11, -12)

    def cactus(self) -> None:
        self.on_ground()
        green = self.lit((45, 125, 60))
        for part in ((-2, -28, 2, 0), (-9, -14, 9, -11), (-9, -22, -6, -12), (6, -24, 9, -12)):
            self.box(green, *part)

    def boat(self) -> None:
        self.on_ground()
        self.shape(self.lit((120, 65, 35)), -15, -4, 15, -4, 10, 3, -10, 3)
        self.shape(self.lit((250, 250, 245)), -1, -6, -1, -29, 13, -6)
