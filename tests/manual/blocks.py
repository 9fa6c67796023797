"""Reads the headings and the fenced blocks of a Markdown page."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]

FENCE_OR_HEADING = re.compile(
    r"^(?P<indent>[ >]*)(?P<fence>```+|~~~+)(?P<language>.*)\n"
    r"(?P<text>(?:.*\n)*?)(?:(?P=indent)(?P=fence)$|.*\Z)"
    r"|^(?P<level>#+) (?P<heading>.*)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Block:
    """Its name is the anchor of its heading, or `top`, with -2, -3, ... for the later ones."""

    name: str
    line: int
    language: str
    text: str

    def is_diagram(self):
        """Without the arrow, any code could escape its test by being called text."""
        return self.language in ("text", "") and any(arrow in self.text for arrow in "►▼")

    def is_program(self):
        return self.language == "cpp" and "int main(" in self.text

    def is_fragment(self):
        return self.language == "cpp" and not self.is_program()


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def read_anchors(path):
    matches = FENCE_OR_HEADING.finditer(path.read_text(encoding="utf-8"))
    return {anchor_of(match["heading"]) for match in matches if match["heading"]}


def read_blocks(path):
    markdown = path.read_text(encoding="utf-8")
    blocks = []
    section = "top"
    counts = Counter()
    for match in FENCE_OR_HEADING.finditer(markdown):
        if match["heading"]:
            section = "top" if match["level"] == "#" else anchor_of(match["heading"])
            continue
        counts[section] += 1
        name = section if counts[section] == 1 else f"{section}-{counts[section]}"
        line = markdown.count("\n", 0, match.start()) + 1
        text = re.sub(f"(?m)^{match['indent']}", "", match["text"])
        blocks.append(Block(name, line, match["language"].strip(), text))
    return blocks


def read_prose(path):
    """The page without its blocks and its code spans."""
    markdown = FENCE_OR_HEADING.sub("", path.read_text(encoding="utf-8"))
    return re.sub(r"`[^`\n]*`", "", markdown)
