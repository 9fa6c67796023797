"""Compares a page's sample output with real output, whose figures differ."""

import re

FIGURE = r"(?:\d+(?:[.:,]\d+)*(?: (?:ns|us|ms|s|B|kB|MB|GB)\b)?|(?<!\S)-(?!\S))"


def pattern_of(line, varying):
    """Any figure stands for any other, with its unit, and `...` and `varying` for any text."""
    pattern = ""
    for piece in re.finditer(rf"(\.\.\.|{varying})|({FIGURE})|( +)|.", line.strip()):
        pattern += {1: ".*", 2: FIGURE, 3: " +"}.get(piece.lastindex, re.escape(piece[0]))
    return rf"\s*(?:.*: )?{pattern}\s*"


def expect_like(sample, output, varying=None):
    """Each line of the sample must be like a line of the output, or like all after a colon."""
    lines = output.splitlines()
    for wanted in filter(str.strip, sample.splitlines()):
        pattern = pattern_of(wanted, varying or "(?!)")
        if wanted.strip() != "..." and not any(re.fullmatch(pattern, line) for line in lines):
            raise AssertionError(f"no line is like\n{wanted}\nin\n{output}")


def has_shape_of(sample, value):
    """Whether JSON has the sample's members, in order and of its types. Its null stands for all."""
    if sample is None:
        return True
    if type(sample) is not type(value):
        return False
    if isinstance(sample, dict):
        return list(sample) == list(value) and has_shape_of([*sample.values()], [*value.values()])
    if isinstance(sample, list):
        return len(value) >= len(sample) and all(map(has_shape_of, sample, value))
    return True
