"""A page under test: uses its blocks in a scratch folder, and remembers which it has used."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

from blocks import read_blocks
from samples import expect_like, has_shape_of

FRAGMENTS = Path(__file__).parent / "fragments"

# The optimiser would take most of the tests' time.
UNOPTIMISED = {r"g\+\+ -O2": "$CXX $CXXFLAGS -O0", r"(tagflow build .* -o \S+)": r"\1 -- -O0"}


class Page:
    """Each method raises AssertionError where the page is wrong."""

    def __init__(self, path, build, folder, in_full):
        self.path = path
        self.build = build
        self.folder = folder
        self.in_full = in_full
        self.blocks = {block.name: block for block in read_blocks(path)}
        self.unused = {name for name, block in self.blocks.items() if not block.is_diagram()}
        self.unread_files = set()
        self.environment = os.environ | {"PATH": f"{build}/bin:{os.environ['PATH']}"}

    def shell(self, script, status=0):
        """Runs the test's own commands, and returns their output and errors."""
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-ec", script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        output = result.stdout.decode(errors="replace")
        assert result.returncode == status, f"status {result.returncode} from\n{script}\n{output}"
        self.unused -= {name for file, name in self.unread_files if file in script}
        return output

    def run(self, name, swap=None, shorten=None, status=0):
        """Runs a block of commands, each of which must succeed, and returns their output.

        `swap` maps patterns to what stands in for them here, such as a host. So does `shorten`,
        for what only takes too long, unless the page is tested in full.
        """
        text = self._rewrite(self._use(name), swap, shorten)
        if not text.startswith("#!"):
            # Bash's -e lets the first half of `one && two` fail.
            commands = re.findall(r"(?m)^[^#\n](?:.*\\\n)*.*", text)
            text = "".join(f"{{ {command}\n}} || exit\n" for command in commands)
        return self.shell(text if self.in_full else unoptimised(text), status)

    def check_syntax(self, name):
        """The last resort, for commands that need root or the network."""
        self.shell(f"bash -n -c {shlex.quote(self._use(name))}")

    def replay(self, name, status=0, is_exact=True):
        """Runs each `$ command` of a session, which must print the lines that follow it."""
        before, *steps = re.split(r"(?m)^\$ ", self._use(name))
        assert steps and not before, f"{name} does not start with a command"
        for step in steps:
            command, _, shown = step.partition("\n")
            output = self.shell(command if self.in_full else unoptimised(command), status)
            if is_exact:
                assert output == shown, f"{command} printed\n{output}\nand not\n{shown}"
            else:
                expect_like(shown, output)

    def shows(self, name, output, varying=None):
        """A sample must have the fixed words of real output."""
        expect_like(self._use(name), output, varying)

    def shows_json(self, name, lines):
        sample = json.loads(self._use(name))
        values = map(json.loads, lines.splitlines())
        assert any(has_shape_of(sample, value) for value in values), f"{name} is not like\n{lines}"

    def save(self, name, file=None, swap=None):
        """Writes a block to `file`, or to the one that its first line names.

        It counts as used once a command has named that file, or its folder.
        """
        text = self._rewrite(self.blocks[name].text, swap, None)
        file = file or text.split()[1]
        self.write(file, text)
        self.unread_files.add((Path(file).parts[0], name))

    def link_program(self, name, file):
        """Gives a name here to the program that the build has made of a block."""
        self.link(file, self.build / f"bin/manual-{self.path.stem.lower()}-{name}")
        self.unread_files.add((file, name))

    def run_fragments(self):
        """Runs this page's suite in fragments/ on two ranks. That uses the blocks it includes."""
        page = self.path.stem.lower()
        sources = "".join(path.read_text() for path in FRAGMENTS.glob("*.cpp"))
        self.unused -= set(re.findall(rf'(?m)^#include "{page}/(.*)\.inc"', sources))
        output = self.shell(f"mpirun -np 2 test-manual --no-colors --test-suite={page}")
        assert not re.search(r"test cases: +0 ", output), f"there is no suite named {page}"
        return output

    def write(self, file, text):
        (self.folder / file).parent.mkdir(exist_ok=True)
        (self.folder / file).write_text(text, encoding="utf-8")

    def link(self, file, target):
        (self.folder / file).parent.mkdir(exist_ok=True)
        (self.folder / file).symlink_to(target)

    def _use(self, name):
        assert name in self.blocks, f"there is no block {name}, only {', '.join(self.blocks)}"
        self.unused.discard(name)
        return self.blocks[name].text

    def _rewrite(self, text, swap, shorten):
        changes = dict(swap or {})
        if not self.in_full:
            changes |= shorten or {}
        for pattern, replacement in changes.items():
            text, count = re.subn(pattern, replacement, text, flags=re.MULTILINE)
            assert count > 0, f"{pattern} is no longer in\n{text}"
        return text


def unoptimised(commands):
    for pattern, replacement in UNOPTIMISED.items():
        commands = re.sub(pattern, replacement, commands)
    return commands
