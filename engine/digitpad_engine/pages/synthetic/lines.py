"""Writes made-up numbers and words along a line, as one hand would."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from digitpad_engine.ink.strokes import Points
from digitpad_engine.pages.synthetic.characters import Stock

DIGITS = list("0123456789")
DOT = np.array([(0.5, 0.0), (0.0, 0.5), (0.5, 0.5), (1.0, 0.5), (0.5, 1.0)])
LINK = np.linspace(0, 1, 50)[:, None]


@dataclass(frozen=True)
class Line:
    """The digits are about 1 high, and stand on y = 1."""

    text: str
    characters: list[Points]
    links: list[Points]  # where the pen was not lifted between two digits


class Writer:
    def __init__(self, random: Generator, drawn: Stock, traced: Stock, fonts: list[Stock]) -> None:
        self._random = random
        self._drawn, self._traced, self._fonts = drawn, traced, fonts

    def line(self, room: float, boxed: bool = False) -> Line:
        """Write as much as fits into `room` heights, and at least one character."""
        random = self._random
        font = self._fonts[random.integers(len(self._fonts))] if random.random() < 0.06 else None
        care = 0.1 if font else random.uniform(0.3, 1.2)
        narrow = random.lognormal(-0.06, 0.26)
        slant = 0.0 if font else random.normal(0.08, 0.2)
        spacings = [0.0, 0.08, 0.16, 0.3, 0.6]
        spacing = float(random.choice(spacings, p=[0.13, 0.32, 0.33, 0.17, 0.05]))
        spacing = max(spacing, 0.12) if font else spacing
        if boxed:
            spacing, slant = random.uniform(0.1, 0.6), slant / 4
        linking = 0 if font or boxed else random.choice([0, 0.15, 0.7], p=[0.65, 0.2, 0.15])
        zeros = random.uniform(0.5, 0.9) if not font and random.random() < 0.3 else 1
        from_mnist = random.choice([0.1, 0.4, 0.85])
        shrinking = 0 if font or boxed else max(0, random.normal(0, 0.03))  # as the hand tires
        habits: dict[str, Points] = {}
        line, left = Line("", [], []), 0.0
        text = ""
        for character in self._text():
            if character == " ":
                left += random.uniform(0.5, 1.5)
                continue
            if character not in habits or random.random() < 0.7:
                stock = self._traced if random.random() < from_mnist else self._drawn
                forms = (font or stock).get(character) or self._drawn.get(character) or [DOT]
                habits[character] = forms[random.integers(len(forms))]
            size = (zeros if character == "0" and text else 1) * max(0.7, 1 - shrinking * len(text))
            points = self._placed(character, habits[character], size, care)
            points[:, 0] *= narrow / size**0.5
            gap = spacing + random.normal(0, 0.06 * care)
            if text[-1:] == ",":
                gap -= random.uniform(0, 0.22)
            elif character in ".,-" or text[-1:] in (".", "-"):
                gap = max(gap, 0) + random.uniform(-0.3 if character == "," else -0.1, 0.15)
            elif text[-1:] + character == "00":
                gap -= 2 * shrinking
            # A comma tucks right under the digit before it.
            overlap = 0.25 if character == "," else 0.4 * np.ptp(points[:, 0])
            points[:, 0] += left + max(gap, -overlap) - points[:, 0].min()
            if text and points[:, 0].max() > room:
                break
            left = max(left, points[:, 0].max())
            pair = text[-1:] + character
            if (
                len(pair) == 2
                and pair.isdigit()
                and random.random() < linking * (1 if character == "0" else 0.3)
            ):
                line.links.append(self._link(line.characters[-1], points, pair))
            if character in DIGITS and not font and random.random() < 0.025:  # gone over again
                points = np.vstack([points, points + random.normal(0, 0.045, 2)])
            line.characters.append(points)
            text += character
        if text.endswith("0") and random.random() < linking:  # the pen runs on
            last = line.characters[-1]
            beyond = np.array([[last[:, 0].max(), last[:, 1].min()]]) + random.normal(
                (0.35, 0), 0.15
            )
            line.links.append(self._link(last, beyond, "00"))
        tilt = random.normal(0, 0.035)
        for points in line.characters + line.links:
            points[:, 0] += slant * (1 - points[:, 1])
            points[:, 1] += tilt * points[:, 0]
        return Line(text.replace("o", "?"), line.characters, line.links)

    def _text(self) -> str:
        random = self._random

        def digits(low: int, high: int) -> str:
            text = "".join(random.choice(DIGITS, random.integers(low, high + 1)))
            return (
                text[: (kept := random.integers(1, 4))] + "0" * len(text[kept:])
                if random.random() < 0.2
                else text
            )

        kind = random.random()
        if kind < 0.07:
            return "?" + "".join(random.choice(["?", "o"], random.integers(8), p=[0.7, 0.3]))
        if kind < 0.52:
            text = digits(1, 4) if random.random() < 0.4 else digits(4, 12)
        elif kind < 0.87:
            groups = [digits(1, 3) for _ in range(random.choice([2, 2, 2, 3, 4]))]
            text = str(random.choice([".", ","])).join(groups)
        else:
            text = str(random.choice(list("///-= "))).join(digits(1, 4) for _ in range(3))
        before = random.choice(["", "-", "?", "."], p=[0.9, 0.08, 0.015, 0.005])
        after = random.choice(
            ["", ".", "-", ".-", "=", ",", "?"], p=[0.83, 0.04, 0.03, 0.03, 0.04, 0.01, 0.02]
        )
        more = " " + digits(1, 5) if random.random() < 0.1 else ""
        return f"{before}{text}{after}{more}"

    def _placed(self, character: str, form: Points, size: float, care: float) -> Points:
        """Give a character its size, and its place above or below the line."""
        uniform, normal = self._random.uniform, self._random.normal
        match character:
            case ".":
                size = uniform(0.0, 0.12)
                top = uniform(0.82, 1.0) if uniform() < 0.75 else uniform(0.4, 0.85)
            case ",":
                size, top = uniform(0.15, 0.65), uniform(0.58, 0.98)
            case "-":
                size, top = uniform(0.3, 0.9), uniform(0.35, 0.68)
            case "=":
                size, top = uniform(0.25, 0.55), uniform(0.15, 0.5)
            case "/":
                size = uniform(1.05, 1.55)
                top = (1 - size) / 2 + normal(0, 0.06)
            case _:
                size *= np.exp(normal(0, 0.1 * care))
                if character in "?o" and uniform() < 0.5:
                    size *= 0.65
                hanging = character in "34579" and uniform() < 0.15 * care
                top = (1 - size) * uniform(0.3, 1) + normal(0, 0.05 * care)
                size *= 1 + hanging * uniform(0.1, 0.4)
        points = form * (size * np.exp(normal(0, 0.08 * care)), size)
        if character == "1" and uniform() < 0.85:  # one that leans alone is a slash
            x, y = (points - points.mean(axis=0)).T
            points[:, 0] -= 0.8 * y * (x @ y) / (y @ y + 1e-9)
        points[:, 0] += normal(0, 0.08 * care) * points[:, 1]
        points[:, 1] += normal(0, 0.08 * care) * (points[:, 0] - points[:, 0].mean())
        if character in DIGITS:
            along = points[:, ::-1] / size * uniform(2, 5, 2) + uniform(0, 7, 2)
            points += np.sin(along) * normal(0, 0.042 * care * size, 2)
        points[:, 1] += top
        return points

    def _link(self, first: Points, second: Points, pair: str) -> Points:
        """Carry the pen from where one digit ends to the top of the next."""
        downwards = {"0": -1.0, "5": -2.0, "8": -1.0, "2": 1.0, "1": 2.0}.get(pair[0], 0.0)
        if pair[0] == "0" and self._random.random() < 0.25:
            downwards = 0.7
        start = first[(first @ (1, downwards)).argmax()]
        end = second[(second @ (self._random.uniform(-0.2, 0.8), 1)).argmin()]
        sag = np.array([0, self._random.normal(0.1, 0.2)])
        return np.asarray(start + (end - start) * LINK + sag * LINK * (1 - LINK))
