"""extract.py FOLDER PAGE...: writes the pages' C++ blocks for the build, and lists the programs.

A whole program becomes PAGE-NAME.md.cpp, and a fragment PAGE/NAME.inc.
"""

import sys
from pathlib import Path

from blocks import read_blocks


def sources_of(page):
    for block in read_blocks(page):
        if block.is_program():
            yield f"{page.stem.lower()}-{block.name}.md.cpp", block.text
        elif block.is_fragment():
            yield f"{page.stem.lower()}/{block.name}.inc", block.text


def write_if_changed(path, text):
    """An edit of the prose then compiles nothing."""
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def main(folder, *pages):
    sources = {Path(folder, name): text for page in pages for name, text in sources_of(Path(page))}
    for stale in set(Path(folder).rglob("*.*")) - set(sources):
        stale.unlink()
    for path, text in sources.items():
        write_if_changed(path, text)
    print(";".join(str(path) for path in sources if path.suffix == ".cpp"), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
