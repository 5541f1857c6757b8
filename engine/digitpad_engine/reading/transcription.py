"""The third stage: what each line of writing may say."""

import re
from dataclasses import dataclass, replace

import numpy as np

from digitpad_engine.arrays import DIGITS, Probabilities
from digitpad_engine.ink.strips import ALPHABET, Frames
from digitpad_engine.ink.writing import Judge
from digitpad_engine.reading import reader
from digitpad_engine.reading.characters import centre_lines, images_of
from digitpad_engine.reading.crops import Crop
from digitpad_engine.reading.decoding import Hypothesis, averaged, hypotheses_of
from digitpad_engine.reading.labels import parted
from digitpad_engine.reading.recogniser import Words, read_words
from digitpad_engine.reading.sessions import side_by_side

# These were tuned on the even-numbered samples.
STRETCH = 1.15
SETTLED = 0.99  # the probability from which one look is enough
AGAIN = (0.9, 1.45)  # the stretches of a second look, and of a third if those two differ
GUESS, GUESS_IN_BLANK = 0.005, 0.05  # probabilities that are worth offering
MAYBE_LETTERS = 0.03  # letters seen, from which the recogniser is asked
UNHEARD = 0.003  # the least that the reader grants any digit, for a lone character
CLASSIFIER_FLOOR = 0.01  # and the least that the classifier grants anything


@dataclass(frozen=True, eq=False)
class Transcript:
    crop: Crop
    frames: Frames
    hypotheses: list[Hypothesis]  # the chosen one first
    words: Words | None = None  # if it holds letters
    parts: tuple["Transcript", ...] = ()  # if it holds both words and a number
    is_misfit: bool = False  # where it stands

    @property
    def best(self) -> Hypothesis:
        return self.hypotheses[0]


def transcribed(crops: list[Crop], judge: Judge, with_words: bool = True) -> list[Transcript]:
    reader.session()  # once, before the threads all want it
    transcripts = _with_classifier(side_by_side(_spelt, crops), judge)
    if with_words:
        transcripts = side_by_side(_with_parts, transcripts)
    return list(map(_with_guess, transcripts))


def _with_guess(transcript: Transcript) -> Transcript:
    """Where nothing legible wins, a number that came second is offered. It will be doubted."""
    if transcript.words or transcript.parts or re.search(r"[\dA½¼¾-]", transcript.best.text):
        return transcript
    least = GUESS if transcript.best.text else GUESS_IN_BLANK
    for option in transcript.hypotheses:
        if option.text.isdecimal() and option.probability > least:
            others = [other for other in transcript.hypotheses if other is not option]
            return replace(transcript, hypotheses=[option, *others])
    return transcript


def _spelt(crop: Crop) -> Transcript:
    frames = reader.read_strip(crop.strip(stretch=STRETCH))
    hypotheses = hypotheses_of(frames)
    if hypotheses[0].probability < SETTLED and "??" not in hypotheses[0].text:
        looks = [hypotheses]
        for stretch in AGAIN:
            looks.append(hypotheses_of(reader.read_strip(crop.strip(stretch=stretch))))
            if looks[-1][0].text == hypotheses[0].text:
                break
        hypotheses = averaged(looks)
    return Transcript(crop, frames, hypotheses)


def _with_parts(transcript: Transcript) -> Transcript:
    crops = parted(transcript.crop, transcript.frames, transcript.best.spelling)
    if not crops:
        return _with_words(transcript)
    parts = [_with_words(_spelt(crop)) for crop in crops]
    # The end of a handwritten word may look like a number.
    is_misfit = not any(part.words and part.words.is_printed for part in parts)
    return replace(transcript, parts=tuple(replace(part, is_misfit=is_misfit) for part in parts))


def _with_words(transcript: Transcript) -> Transcript:
    best = transcript.best
    letters = transcript.frames[:, ALPHABET.index("?")].sum()
    if "?" not in best.text and (letters < MAYBE_LETTERS or len(best.text) < 2):
        return transcript
    words = read_words(transcript.crop)
    is_word = words.is_printed or ("?" in best.text and len(words.text) > 1)
    return replace(transcript, words=words) if is_word else transcript


def _with_classifier(transcripts: list[Transcript], judge: Judge) -> list[Transcript]:
    """The built-in CNN knows lone digits best, so it is asked about each lone character too."""
    lines = {
        place: centre_lines(transcript.crop.grey)[0]
        for place, transcript in enumerate(transcripts)
        if len(transcript.best.spelling) == 1
    }
    lines = {place: points for place, points in lines.items() if len(points)}
    if not lines:
        return transcripts
    combined = list(transcripts)
    for place, digits, doubt in zip(lines, *judge(images_of(list(lines.values()))), strict=True):
        hypotheses = _combined(transcripts[place].hypotheses, digits, float(doubt))
        combined[place] = replace(transcripts[place], hypotheses=hypotheses)
    return combined


def _combined(
    hypotheses: list[Hypothesis], digits: Probabilities, doubt: float
) -> list[Hypothesis]:
    by_text = {str(digit): Hypothesis(str(digit), str(digit), 0) for digit in range(DIGITS)}
    by_text |= {hypothesis.text: hypothesis for hypothesis in hypotheses}
    classified = {str(digit): share * (1 - doubt) for digit, share in enumerate(digits.tolist())}
    weights = np.array(
        [
            (hypothesis.probability + UNHEARD * (text in classified))
            * (classified.get(text, doubt) + CLASSIFIER_FLOOR)
            for text, hypothesis in by_text.items()
        ]
    )
    shares = (weights / weights.sum()).tolist()
    pairs = zip(by_text.values(), shares, strict=True)
    weighed = [replace(hypothesis, probability=share) for hypothesis, share in pairs]
    return sorted(weighed, key=lambda hypothesis: -hypothesis.probability)
