"""Tests one page of the manual, and fails if any of its blocks was left unused.

The test of docs/long-jobs.md is the function `long_jobs` of a module in pages/.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from page import Page
from pages import apps, front_ends, running, starting, tools
from references import broken_links


def test_of(path):
    name = path.stem.lower().replace("-", "_")
    modules = (apps, front_ends, running, starting, tools)
    return next((getattr(module, name) for module in modules if hasattr(module, name)), None)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, help="a Markdown file")
    parser.add_argument("build", type=Path, help="a build of this checkout, with its tests")
    parser.add_argument("--in-full", action="store_true", help="shorten no command")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    path = arguments.page.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "page")
        folder.mkdir()
        page = Page(path, arguments.build.resolve(), folder, arguments.in_full)
        if test := test_of(path):
            test(page)
    faults = [f"{path}: the link to {link} is broken" for link in broken_links(path)]
    for block in page.blocks.values():
        if block.name in page.unused:
            faults.append(f"{path}:{block.line}: no test uses the block {block.name}")
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
