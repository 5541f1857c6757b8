"""Writes a text along a line, as one hand would. Digits are about 1 high, and stand on y = 1."""

from dataclasses import dataclass
from typing import override

import numpy as np
from numpy.random import Generator

from assets.training.reader import flourishes, texts
from assets.training.reader.dice import chance, one_of, weighted
from assets.training.reader.hands import Hands, Stock
from digitpad_engine.ink.strokes import Points

SET_SHARES = {"mnist": 4.0, "swiss-digits": 5.0, "hwd-1000": 0.4, "optdigits": 0.6, "semeion": 0.8}
SPACINGS = {-0.02: 1.2, 0.07: 2.8, 0.15: 3.3, 0.28: 2.0, 0.5: 0.6}  # between digits, by share
RINGED = 0.06
UNDERLINED = 0.04
LONGEST_RINGED = 4  # characters
SAME_FORM = 0.4  # how often a digit that comes again has the same form
RETRACED = 0.02
HANGING_DIGIT = 0.15
RAISED_POINT = 0.25
# Shares of writers, of 1s, and of fractions.
SMALL_ZEROS = 0.25
UPRIGHT_ONE = 0.6
BARE_NUMERATOR = 0.65
LEVEL_BAR = 0.3

HURRIED_FORM = 0.45  # the share of a hurried writer's digits
FRACTIONS = {"½": "12", "¼": "14", "¾": "34"}
SHORT_LETTERS = "acemnorsuvwxz"
HANGING_LETTERS = "gjpqy"
# The least and most size of a sign, and the highest and lowest place of its middle.
SIGN_PLACES = {
    ",": (0.18, 0.75, 0.82, 1.15),
    "-": (0.18, 0.55, 0.35, 0.7),
    "/": (1.1, 1.6, 0.42, 0.62),
    "=": (0.22, 0.5, 0.1, 0.7),
    "+": (0.45, 0.85, 0.4, 0.62),
    "<": (0.5, 0.9, 0.42, 0.62),
    ">": (0.5, 0.85, 0.42, 0.62),
    "(": (1.15, 1.6, 0.44, 0.58),
    ")": (1.15, 1.6, 0.44, 0.58),
    "%": (0.8, 1.25, 0.44, 0.6),
    "°": (0.2, 0.35, -0.05, 0.15),
    "$": (1.1, 1.4, 0.45, 0.55),
    "£": (0.95, 1.2, 0.45, 0.55),
    "✓": (0.7, 1.3, 0.35, 0.6),
    "×": (0.55, 1.0, 0.45, 0.62),
    "*": (0.4, 0.7, 0.15, 0.5),
}


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    characters: list[Points]  # those of a space are empty
    extras: list[Points]  # links, rings and underlines


class Writer:
    """One person's habits."""

    def __init__(self, random: Generator, hands: Hands) -> None:
        self._random = random
        self._drawn = hands.drawn
        shares = {name: SET_SHARES[name] for name in hands.traced}
        self._traced = hands.traced[weighted(random, shares)]
        self._share_traced = one_of(random, (0.1, 0.5, 0.9))
        self._haste = random.uniform(0.3, 1.2)
        self._width = random.lognormal(-0.18, 0.19)
        self._slant = random.normal(0.08, 0.18)
        self._spacing = weighted(random, SPACINGS)
        self._linking = weighted(random, {0.0: 65, 0.15: 20, 0.7: 15})
        self._zero_size = random.uniform(0.55, 0.9) if chance(random, SMALL_ZEROS) else 1.0
        self._tiring = max(0, random.normal(0, 0.03))  # how much smaller each character gets
        self._upright_ones = UPRIGHT_ONE
        self._forms: dict[str, Points] = {}

    def write(self, text: str) -> Line:
        random = self._random
        characters, extras = self._set_in_row(text)
        everything = np.vstack(characters)
        is_value = text[-1].isdigit() or text[-1] in FRACTIONS
        if is_value and "#" not in text:
            if len(text) <= LONGEST_RINGED and chance(random, RINGED):
                extras.append(flourishes.ring(random, everything))
            elif chance(random, UNDERLINED):
                extras.append(flourishes.underline(random, everything))
        tilt = random.normal(-0.01, 0.07 if len(text) <= LONGEST_RINGED else 0.03)
        for points in characters + extras:
            points[:, 0] += self._slant * (1 - points[:, 1])
            points[:, 1] += tilt * points[:, 0]
        return Line(text, characters, extras)

    def _set_in_row(self, text: str) -> tuple[list[Points], list[Points]]:
        random = self._random
        characters: list[Points] = []
        links: list[Points] = []
        right = 0.0
        lift = 0.0
        for place, character in enumerate(text):
            before = text[place - 1] if place else " "
            if character == " ":
                characters.append(np.zeros((0, 2)))
                if "#" in text:  # a correction is squeezed in close, and often higher
                    right += random.uniform(0, 0.5)
                    lift = one_of(random, (0.0, random.normal(0.2, 0.3)))
                else:
                    right += random.uniform(0.65, 1.3) + 1.5 * self._spacing
                continue
            size = max(0.7, 1 - self._tiring * place)
            if character == "0" and place:
                size *= self._zero_size
            points = self._shaped(character, size)
            if character == "-" and 0 < place == len(text) - 1:  # it closes an amount
                points[:, 0] *= random.uniform(1, 2.5)
                points[:, 1] += random.uniform(-0.2, 0.4)
            points[:, 0] += right + self._gap(before, character, points) - points[:, 0].min()
            points[:, 1] -= lift
            right = max(right, points[:, 0].max())
            linking = self._linking * (1 if character == "0" else 0.3)
            if before.isdecimal() and character.isdecimal() and chance(random, linking):
                links.append(flourishes.link(random, characters[-1], points, before))
            characters.append(points)
        return characters, links

    def _gap(self, before: str, character: str, points: Points) -> float:
        random = self._random
        gap = self._spacing + random.normal(0, 0.055 * self._haste)
        if character == ",":  # it tucks under the digit before it
            return max(gap, 0) + random.uniform(-0.2, 0.12)
        if before == ",":
            return gap + random.uniform(-0.12, 0.12)
        if character in ".:-+<>" or before in ".:-+<>":
            return max(gap, 0.05) * random.uniform(0.4, 1) + random.uniform(-0.02, 0.16)
        if "/" in (before, character):
            return gap - random.uniform(-0.05, 0.2)
        width = float(np.ptp(points[:, 0]))
        if "1" in (before, character):  # a bare 1 would vanish in its neighbour
            return max(gap, 0.2 - width / 2, 0.06)
        return max(gap, -0.3 * width)

    def _shaped(self, character: str, size: float) -> Points:
        """Give a character its form, its size, and its place above or below the line."""
        random = self._random
        if character.isdecimal():
            return self._digit(character, size)
        if character in FRACTIONS:
            return self._fraction(*FRACTIONS[character])
        if character == "#":
            characters, _ = self._set_in_row(texts.value(random)[:4])
            value = np.vstack(characters)
            return np.vstack([value, flourishes.striking(random, value)])
        if character == ".":
            is_raised = chance(random, RAISED_POINT)
            return self._dot(random.uniform(0.35, 0.8) if is_raised else random.uniform(0.8, 1.05))
        if character == ":":
            levels = (random.uniform(0.2, 0.45), random.uniform(0.68, 0.95))
            return np.vstack([self._dot(level) for level in levels])
        form = one_of(random, self._drawn[character])
        if character in SIGN_PLACES:
            least, most, highest, lowest = SIGN_PLACES[character]
            points = form * random.uniform(least, most)
            points[:, 1] += random.uniform(highest, lowest) - points[:, 1].max() / 2
            return points
        return self._letter(character, form)

    def _letter(self, letter: str, form: Points) -> Points:
        size = self._random.uniform(0.9, 1.1)
        if letter in SHORT_LETTERS:
            size *= 0.6
        points = form * (size * self._width, size)
        points[:, 1] += 0.4 if letter in HANGING_LETTERS else 1 - size
        return points

    def _dot(self, level: float) -> Points:
        x, y = self._random.normal(0, 0.04, 2)
        return np.linspace((0, level), (x, level + y), 6) + self._random.normal(0, 0.008, (6, 2))

    def _stock(self) -> Stock:
        return self._traced if chance(self._random, self._share_traced) else self._drawn

    def _digit(self, digit: str, size: float) -> Points:
        random = self._random
        haste = self._haste
        if digit not in self._forms or not chance(random, SAME_FORM):
            self._forms[digit] = one_of(random, self._stock().get(digit) or self._drawn[digit])
        size *= random.lognormal(0, 0.09 * haste)
        top = (1 - size) * random.uniform(0.3, 1) + random.normal(0, 0.05 * haste)
        if digit in "34579" and chance(random, HANGING_DIGIT * haste):  # it hangs below the line
            size *= random.uniform(1.1, 1.4)
        width = size**0.7 * self._width * random.lognormal(0, 0.08 * haste)
        points = self._forms[digit] * (width, size)
        if digit == "1" and chance(random, self._upright_ones):  # one that leans alone is a slash
            x, y = (points - points.mean(axis=0)).T
            points[:, 0] -= 0.7 * y * (x @ y) / (y @ y + 1e-9)
        points[:, 0] += random.normal(0, 0.08 * haste) * points[:, 1]
        points[:, 1] += random.normal(0, 0.08 * haste) * (points[:, 0] - points[:, 0].mean())
        waves = points[:, ::-1] / size * random.uniform(2, 5, 2) + random.uniform(0, 7, 2)
        points += np.sin(waves) * random.normal(0, 0.04 * haste * size, 2)
        points[:, 1] += top
        if chance(random, RETRACED):
            return np.vstack([points, points + random.normal(0, 0.045, 2)])
        return np.asarray(points)

    def _fraction(self, numerator: str, denominator: str) -> Points:
        random = self._random
        size = random.uniform(0.38, 0.68)
        above = self._digit(numerator, 1) * size
        if numerator == "1" and chance(
            random, BARE_NUMERATOR
        ):  # so small a 1 is mostly a bare stroke
            above = flourishes.stroke((random.normal(0.03, 0.05), 0), (0, size))
        below = self._digit(denominator, 1) * size * random.uniform(0.85, 1.15)
        above -= (above.min(axis=0) + above.max(axis=0)) / 2
        below -= (below.min(axis=0) + below.max(axis=0)) / 2
        is_level = chance(random, LEVEL_BAR)
        angle = random.normal(0.1, 0.12) if is_level else random.uniform(0.7, 1.25)
        along = np.array([np.cos(angle), -np.sin(angle)])
        away = np.array([np.sin(angle), np.cos(angle)])
        slide = 0 if is_level else random.uniform(0, 0.25)
        above += along * slide - away * ((above @ away).max() + random.uniform(0, 0.13))
        below -= along * slide / 2 + away * ((below @ away).min() - random.uniform(0.02, 0.13))
        x, y = along * (random.uniform(0.22, 0.4) if is_level else random.uniform(0.4, 0.72))
        points = np.vstack([above, flourishes.bowed(random, (-x, -y), (x, y)), below])
        points[:, 1] += random.uniform(0.25, 0.7)
        return points


class HurriedWriter(Writer):
    """Leans far, sprawls, and runs zeros together, as people do when they sign for money."""

    def __init__(self, random: Generator, hands: Hands) -> None:
        super().__init__(random, hands)
        self._hurried = hands.hurried
        self._haste = random.uniform(0.7, 1.4)
        self._width = random.lognormal(-0.02, 0.2)
        self._slant = random.normal(0.2, 0.22)
        self._linking = one_of(random, (0.0, 0.3, 0.8))
        self._zero_size = random.uniform(0.5, 1)
        self._upright_ones = 0.2

    @override
    def _stock(self) -> Stock:
        return self._hurried if chance(self._random, HURRIED_FORM) else super()._stock()
