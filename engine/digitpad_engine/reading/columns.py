"""The fourth stage: where a column's numbers have a form, holds each of them to it."""

import re
from collections import Counter
from dataclasses import replace

from digitpad_engine.reading.transcription import Transcript

# These were tuned on the even-numbered pages.
FEWEST = 4  # numbers that can show a form
USUAL = 0.7  # the share of them that must have it
CLEAR = 0.02  # a reading is clear if any that fits has less than this share of its probability


def checked(column: list[Transcript]) -> list[Transcript]:
    forms = [form_of(transcript.best.text) for transcript in column]
    counts = Counter(filter(None, forms))
    if counts.total() < FEWEST:
        return column
    ((usual, count),) = counts.most_common(1)
    if count < USUAL * counts.total():
        return column
    pairs = zip(column, forms, strict=True)
    return [_fitted(transcript, usual) if form else transcript for transcript, form in pairs]


def form_of(text: str) -> str | None:
    """Return "9.00" for a number with two decimals, "9:9" for a time, and None for a word."""
    if "?" in text or not re.search(r"\d", text):
        return None
    text = re.sub(r"^[-+]|[½¼¾#]", "", text)
    decimals = re.fullmatch(r"\d*\.(\d+)", text)
    return "9." + "0" * len(decimals[1]) if decimals else re.sub(r"\d+", "9", text)


def _fitted(transcript: Transcript, form: str) -> Transcript:
    best = transcript.best
    fitting = [option for option in transcript.hypotheses if form_of(option.text) == form]
    if not fitting or fitting[0].probability < CLEAR * best.probability:
        return replace(transcript, is_misfit=True)
    # The others stay as rivals, as unlikely as the column makes them.
    weights = [
        option.probability * (1 if option in fitting else CLEAR) for option in transcript.hypotheses
    ]
    scale = sum(option.probability for option in transcript.hypotheses) / sum(weights)
    pairs = zip(transcript.hypotheses, weights, strict=True)
    weighed = [replace(option, probability=weight * scale) for option, weight in pairs]
    return replace(transcript, hypotheses=sorted(weighed, key=lambda option: -option.probability))


def among_single_digits(line: list[Transcript]) -> list[Transcript]:
    """There, a longer number is often a digit with a piece of a rule, a neighbour or a half."""
    texts = [transcript.best.text for transcript in line]
    lengths = [len(text) for text in texts if text.isdecimal()]
    if lengths.count(1) < max(FEWEST, USUAL * len(lengths)):
        return line
    values = {int(text) for text in texts if text.isdecimal()}
    return [
        replace(transcript, is_misfit=True)
        if text.isdecimal() and int(text) > 10 and int(text) - 1 not in values
        else transcript
        for transcript, text in zip(line, texts, strict=True)
    ]
