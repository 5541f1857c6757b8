"""The fast way through the usual table, which holds nothing but small whole numbers."""

import numpy as np
from numpy.typing import NDArray


def parse_plain(lines: list[str], separator: str, width: int) -> NDArray[np.int16] | None:
    """Return the cells of lines that are all `width` numbers of 1 to 3 digits, or else None."""
    codes = np.frombuffer((separator * 3 + separator.join(lines) + separator).encode(), np.uint8)
    digits = codes - np.uint8(ord("0"))
    is_digit = digits < 10
    has_empty_cell = not (is_digit[2:-1] | is_digit[3:]).all()
    if has_empty_cell or not (is_digit | (codes == ord(separator))).all():
        return None
    digits *= is_digit
    # Four cells in five are a bare 0, so only the others are looked at, by their last digits.
    ends = np.flatnonzero(~is_digit[4:] & ((digits[3:-1] > 0) | is_digit[2:-2]))
    has_tens = is_digit[2:].take(ends)
    has_hundreds = has_tens & is_digit[1:].take(ends)
    if (has_hundreds & is_digit.take(ends)).any():
        return None
    # A cell takes two characters with its separator, and one more for each further digit.
    further = np.r_[0, (has_tens.view(np.uint8) + has_hundreds).cumsum(dtype=np.intp)]
    line_ends = np.cumsum([len(line) + 1 for line in lines])
    cells_so_far = (line_ends - further[np.searchsorted(ends, line_ends)]) // 2
    if (np.diff(cells_so_far, prepend=0) != width).any():
        return None
    hundreds = (digits[1:].take(ends) * has_tens).astype(np.int16) * 100
    cells = np.zeros(len(lines) * width, np.int16)
    cells[(ends - further[1:]) >> 1] = hundreds + digits[2:].take(ends) * 10 + digits[3:].take(ends)
    return cells.reshape(-1, width)
