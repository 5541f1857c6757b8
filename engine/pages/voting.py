"""Weighs the readers' texts for one number against each other.

The weights were tuned on the even-numbered handwriting samples.
"""

import re
from collections import defaultdict
from math import exp, log

from engine.arrays import Probabilities
from engine.ink.decoding import likeliest, with_one_separator
from engine.ink.strips import Frames

LETTER = 0.03  # what a letter's probability is multiplied by, in a number
UNHEARD = 1e-3  # the probability that a reader gives to a text outside its beam
JUDGE = 0.6  # the weight of the judge, where a reader has 1
CLOSERS = ".-="  # which may follow an amount, and are no part of it
# The logarithm of how likely numbers are to have each form.
FORMS = {
    r"^\.": -3.0,
    r"[-./=]{2}": -4.0,
    r"\d-": -1.5,
    r"/": -0.3,
    r"=": -2.0,
    r"\d\.\d": 1.0,
    r"^0\d": -1.0,
}

Opinion = dict[str, float]  # the probability of each text


def opinion_of(frames: Frames) -> Opinion:
    frames = with_one_separator(frames)
    frames[:, -1] *= LETTER
    texts = likeliest(frames)
    total = sum(texts.values())
    return {text: share / total for text, share in texts.items()}


def without_closers(opinion: Opinion) -> Opinion:
    merged: Opinion = defaultdict(float)
    for text, share in opinion.items():
        merged[text.rstrip(CLOSERS)] += share
    return merged


def undecided(opinion: Opinion, place: int, rival: str, odds: float) -> Opinion:
    """Hand some of the belief in a 1 at a place to a rival reading of that stroke."""
    shared: Opinion = defaultdict(float)
    for text, share in opinion.items():
        if text[place : place + 1] == "1":
            shared[text[:place] + rival + text[place + 1 :]] += share * odds / (1 + odds)
            share /= 1 + odds
        shared[text] += share
    return shared


def vote(opinions: list[tuple[float, Opinion]], pattern: str, judged: Probabilities) -> Opinion:
    """Return the probability of each text, the likeliest first.

    The judge saw the digits of `pattern`, and so can only choose among texts of that form.
    """
    bare = [(weight, without_closers(opinion)) for weight, opinion in opinions]
    form = _form(pattern)
    scores, verdicts = {}, {}
    for text in dict.fromkeys(text for _, opinion in bare for text in opinion):
        scores[text] = sum(weight * log(opinion.get(text, 0) + UNHEARD) for weight, opinion in bare)
        scores[text] += sum(prior for odd, prior in FORMS.items() if re.search(odd, text))
        if _form(text) == form:
            digits = [int(each) for each in text if each.isdigit()]
            verdicts[text] = JUDGE * sum(
                log(judged[n, digit] + 2e-3) for n, digit in enumerate(digits)
            )
    if verdicts:  # the form as a whole neither gains nor loses by the judge
        level = max(scores[text] + verdicts[text] for text in verdicts) - max(
            map(scores.__getitem__, verdicts)
        )
        for text, verdict in verdicts.items():
            scores[text] += verdict - level
    top = max(scores.values())
    shares = {
        text: exp(scores[text] - top) for text in sorted(scores, key=lambda text: -scores[text])
    }
    total = sum(shares.values())
    return {text: share / total for text, share in shares.items()}


def _form(text: str) -> str:
    return re.sub(r"\D", "", re.sub(r"\d", "0", text))
