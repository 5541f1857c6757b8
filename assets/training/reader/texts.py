"""Makes up what people write in a cell."""

from collections.abc import Callable

from numpy.random import Generator

from assets.training.reader.dice import chance, one_of, weighted
from digitpad_engine.ink.strips import ALPHABET

LEADING_ONE = 0.2  # on top of its tenth: readers tend to lose a leading 1, or take it for a rule
ROUND = 0.15  # the share of numbers that end in zeros
# Shares of the texts of each kind.
BARE_POINT = 0.02
DECIMAL = 0.35
GROUPED = 0.45
CENTS = 0.06
OPENED = 0.9
ANY_CENTURY = 0.4
ISO_DATE = 0.12
PREFIXED = 0.25
MARKED = 0.2
LONE_LETTER = 0.15
KNOWN_WORD = 0.4
NUMBERED_WORD = 0.1

PLAIN_LETTERS = "CEFHKMNPRTUWYadefhkmnprtuw"  # those that alone do not pass for a digit
UNITS = (
    "kg", "g", "gm", "ml", "km", "cm", "mm", "m", "h", "hr", "min", "am", "pm", "pcs", "Rs", "ft",
    "lb", "C", "F", "k", "th", "st", "nd",
)  # fmt: skip
WORDS = (
    "Total", "TOTAL", "Name", "No.", "S.No", "Date", "Time", "Marks", "Qty", "Rate", "Amount",
    "Roll", "Item", "Score", "Sum", "Max", "Min", "OUT", "IN", "Par", "Hole", "Day", "Oct", "Jan",
    "Feb", "Dec", "Bob", "Lisa", "Obs", "Bill", "AB", "Ab", "ab", "Abs", "ABS", "NA", "N/A", "Nil",
    "NIL", "nil", "Yes", "No", "OK", "ok", "Tr", "do", "(a)", "(c)", "a)",
)  # fmt: skip
# Only in print can these be told from digits.
LOOKALIKES = (
    "Sl.", "ID", "Sol", "Oil", "Soil", "Is", "so", "go", "BOB", "SOS", "ISO", "Zoo", "II", "III",
    "IV", "VI", "(b)", "B", "D", "G", "S", "Q", "Z", "b", "g",
)  # fmt: skip
CONSONANTS = "bbcddfgghjkllmnnprrsssttvwyz"
VOWELS = "aaeeiioou"

Recipe = Callable[[Generator], str]


def label_of(text: str) -> str:
    """Spell a text in the reader's alphabet."""
    if text == "A":
        return text
    return "".join(_class_of(character) for character in text)


def _class_of(character: str) -> str:
    if character.isalpha():
        return "?"
    return character if character in ALPHABET else "="


def digits(random: Generator, fewest: int, most: int) -> str:
    count = int(random.integers(fewest, most + 1))
    text = "".join(map(str, random.integers(10, size=count)))
    if count > 1 and chance(random, ROUND):
        text = text[: random.integers(1, count)].ljust(count, "0")
    return text


def number(random: Generator, fewest: int = 1, most: int = 3) -> str:
    text = digits(random, fewest, most)
    if len(text) > 1 and chance(random, LEADING_ONE):
        return "1" + text[1:]
    return text


def digit(random: Generator) -> str:
    return digits(random, 1, 1)


def whole(random: Generator) -> str:
    return number(random, 2, weighted(random, {2: 3, 3: 5, 5: 2}))


def serial(random: Generator) -> str:
    return number(random, 5, 10)


def decimal(random: Generator) -> str:
    before = number(random, 1, weighted(random, {2: 2, 3: 1}))
    after = digits(random, 1, weighted(random, {1: 2, 2: 2, 3: 3}))
    if chance(random, BARE_POINT):
        before = ""
    return before + one_of(random, ".,") + after


def value(random: Generator) -> str:
    return decimal(random) if chance(random, DECIMAL) else number(random)


def amount(random: Generator) -> str:
    text = number(random, 3, 6)
    if len(text) > 3 and chance(random, GROUPED):
        text = text[:-3] + one_of(random, "...,") + text[-3:]
    if chance(random, CENTS):
        text += one_of(random, ".,") + digits(random, 2, 2)
    endings = {"": 12, ".": 2, "-": 1, ".-": 1.5, "=": 1, "/-": 1.5, ",-": 0.3, "/=": 0.2}
    return text + weighted(random, endings)


def round_amount(random: Generator) -> str:
    text = number(random, 1, 3) + weighted(random, {"00": 3, "000": 2, ".000": 2})
    return text + weighted(random, {"": 6, ".": 1, ".-": 1, "=": 0.5})


def negative(random: Generator) -> str:
    return "-" + value(random)


def signed(random: Generator) -> str:
    return one_of(random, "+<>") + value(random)


def percentage(random: Generator) -> str:
    return value(random) + "%"


def bracketed(random: Generator) -> str:
    opening = "(" if chance(random, OPENED) else ""
    return f"{opening}{value(random)})"


def fraction(random: Generator) -> str:
    before = weighted(random, {"": 1, digit(random): 5, number(random, 2, 2): 2})
    return before + weighted(random, {"½": 6, "¼": 1, "¾": 1})


def time(random: Generator) -> str:
    hours = str(random.integers(24)).zfill(one_of(random, (1, 2)))
    text = f"{hours}:{random.integers(60):02}"
    return text + weighted(random, {"": 14, f":{random.integers(60):02}": 1, "am": 0.5, "pm": 0.5})


def date(random: Generator) -> str:
    places = one_of(random, (1, 2))
    day = str(random.integers(1, 32)).zfill(places)
    month = str(random.integers(1, 13)).zfill(places)
    year = str(
        random.integers(1900, 2050) if chance(random, ANY_CENTURY) else random.integers(2000, 2040)
    )
    if chance(random, ISO_DATE):
        return f"{year}-{month:0>2}-{day:0>2}"
    forms = {(day, month, year[2:]): 5.0, (day, month, year): 3.0, (day, month): 1.5}
    return one_of(random, "///..-").join(weighted(random, forms))


def pair(random: Generator) -> str:
    between = weighted(random, {"/": 6, " ": 4, "-": 1.5, "+": 1, "×": 0.4, "=": 0.4})
    return number(random) + between + number(random)


def measure(random: Generator) -> str:
    if chance(random, PREFIXED):
        return one_of(random, ("$", "£", "Rs", "Rs.", "Q", "No.", "A", "P", "R")) + number(random)
    if chance(random, MARKED):
        return value(random) + one_of(random, "°°✓*")
    return value(random) + one_of(random, ("", "", " ")) + one_of(random, UNITS)


def correction(random: Generator) -> str:
    return weighted(random, {"#": 4, f"# {value(random)}": 5, f"{value(random)} #": 1})


def mark(random: Generator) -> str:
    return weighted(random, {"-": 4, "A": 3, "✓": 2, "×": 1.5, "=": 0.3, "*": 0.2, "+": 0.2})


def word(random: Generator) -> str:
    if chance(random, LONE_LETTER):
        return one_of(random, PLAIN_LETTERS)
    if chance(random, KNOWN_WORD):
        return one_of(random, WORDS)
    sounds = [CONSONANTS, VOWELS] * 4
    start = int(random.integers(2))
    text = "".join(one_of(random, sound) for sound in sounds[start : random.integers(4, 9)])
    text = one_of(random, (text, text.title(), text.title(), text.upper()))
    if chance(random, NUMBERED_WORD):
        return f"{text[:4]} {number(random, 1, 2)}"
    return text


def lookalike(random: Generator) -> str:
    return one_of(random, LOOKALIKES)


ANYTHING: dict[Recipe, float] = {
    digit: 11,
    whole: 20,
    serial: 2,
    decimal: 12,
    amount: 3,
    negative: 3,
    signed: 6,
    percentage: 2.5,
    bracketed: 2.5,
    fraction: 8,
    time: 3,
    date: 3,
    pair: 5,
    measure: 3,
    correction: 6,
    mark: 6,
    word: 3,
}
READINGS: dict[Recipe, float] = {digit: 1, whole: 9, decimal: 10, negative: 1.5}
AMOUNTS: dict[Recipe, float] = {amount: 1}
HURRIED: dict[Recipe, float] = {amount: 4, round_amount: 2.5, whole: 3, decimal: 1.5}
PRINTED = ANYTHING | {digit: 25, word: 30, lookalike: 6, correction: 0, mark: 2, fraction: 2}
