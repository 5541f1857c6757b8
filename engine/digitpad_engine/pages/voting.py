"""Weighs the readers' texts for one number against each other.

The weights were tuned on the even-numbered handwriting samples.
"""

import re
from collections import defaultdict
from math import exp, log

from digitpad_engine.arrays import Probabilities
from digitpad_engine.ink.decoding import likeliest, with_one_separator
from digitpad_engine.ink.strips import Frames

LETTER = 0.03  # what a letter's probability is multiplied by, in a number
UNHEARD = 1e-3  # the probability that a reader gives to a text outside its beam
SLASH = 0.92  # the chance that a tall, leaning stroke between two digits is one
CLOSERS = ".-="  # which may follow an amount, and are no part of it
# The logarithm of how likely numbers are to have each form.
FORMS = {
    r"^\.": -3.0,
    r"^-": -1.5,
    r"^/|/$": -3.0,
    r"[-./=]{2}": -4.0,
    r"\d-": -1.5,
    r"/": -0.3,
    r"=": -2.0,
    r"\d\.\d": 1.0,
    r"^0\d": -1.0,
}

type Opinion = dict[str, float]  # the probability of each text
type Votes = list[tuple[float, Opinion]]  # each with its weight


def best(opinion: Opinion) -> str:
    return max(opinion, key=opinion.__getitem__)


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


def with_slash(opinion: Opinion, place: int) -> Opinion:
    """Hand most of the belief in a 1 at a place to a slash."""
    shared: Opinion = defaultdict(float)
    for text, share in opinion.items():
        if text[place : place + 1] == "1":
            shared[f"{text[:place]}/{text[place + 1 :]}"] += share * SLASH
            share *= 1 - SLASH
        shared[text] += share
    return shared


def as_judged(opinion: Opinion, judged: Probabilities) -> Opinion:
    """Share a reader's belief in a lone digit out as the judge would, who cannot count digits."""
    others = {text: share for text, share in opinion.items() if len(text.rstrip(CLOSERS)) != 1}
    lone = 1 - sum(others.values())
    return others | {str(digit): lone * share for digit, share in enumerate(judged.tolist())}


def vote(votes: Votes) -> Opinion:
    """Return the probability of each text, the likeliest first."""
    bare = [(weight, without_closers(opinion)) for weight, opinion in votes]
    scores = {
        text: sum(weight * log(opinion.get(text, 0) + UNHEARD) for weight, opinion in bare)
        + sum(prior for form, prior in FORMS.items() if re.search(form, text))
        for text in dict.fromkeys(text for _, opinion in bare for text in opinion)
    }
    top = max(scores.values())
    shares = {
        text: exp(scores[text] - top) for text in sorted(scores, key=lambda text: -scores[text])
    }
    total = sum(shares.values())
    return {text: share / total for text, share in shares.items()}
