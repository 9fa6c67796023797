"""Checks that a page's links lead somewhere, and that a program's flags can be looked up."""

import re

from blocks import CHECKOUT, read_anchors, read_prose

FLAG = r"--[a-z][a-z-]*"


def broken_links(path):
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", read_prose(path)):
        file, _, anchor = link.partition("#")
        target = path.parent / file if file else path
        if not target.exists() or (anchor and anchor not in read_anchors(target)):
            yield link


def help_texts(page, command):
    """The help of a command, and of all its subcommands."""
    text = page.shell(f"{command} --help")
    subcommands = re.findall(r"(?m)^  (\w+)", text.partition("Subcommands:\n")[2].split("\n\n")[0])
    return text + "".join(help_texts(page, f"{command} {name}") for name in subcommands)


def expect_flags_documented(page, program, *shared_pages):
    """Each flag in the program's help must be on its page, or on one that programs share."""
    paths = [page.path, *(CHECKOUT / f"docs/{name}.md" for name in shared_pages)]
    manual = "".join(path.read_text(encoding="utf-8") for path in paths)
    offered = set(re.findall(FLAG, help_texts(page, program)))
    # The long form of -o.
    missing = offered - set(re.findall(FLAG, manual)) - {"--output"}
    assert not missing, f"{program} has flags that the page lacks: {sorted(missing)}"
