"""Makes the small files that the manual's commands read, in a page's folder."""

import math
import struct

from blocks import CHECKOUT

FFMPEG = "ffmpeg -v error -f lavfi -i"


def make_videos(page, *files, source="testsrc2=160x120:25:0.4"):
    page.shell(" ".join([FFMPEG, f"'{source}'", *(f"-pix_fmt yuv420p {file}" for file in files)]))


def make_pictures(page, *files, size="160x120"):
    """They have blobs of many sizes, so SIFT finds features in them."""
    source = f"color=gray:20x15,format=gray,geq=255*random(1),scale={size}"
    page.shell(" ".join([FFMPEG, f"'{source}'", *(f"-frames:v 1 {file}" for file in files)]))


def make_folder_of_pictures(page, folder):
    page.shell(f"mkdir {folder}; {FFMPEG} testsrc2=64x48:25:0.4 {folder}/%d.png")


def make_talk(page, file):
    """A video with a sound track."""
    page.shell(f"{FFMPEG} testsrc2=160x120:25:0.4 -f lavfi -i sine=d=0.4 -pix_fmt yuv420p {file}")


def make_sound(page, file):
    page.shell(f"{FFMPEG} sine=d=0.2 {file}")


def make_signal(page, file, count=8192):
    samples = (math.sin(number / 10) for number in range(count))
    (page.folder / file).write_bytes(struct.pack(f"<{count}f", *samples))


def link_checkout(page):
    """Makes the page's folder look like the root of a checkout that has been built."""
    for name in ("apps", "docs", "tests", "tools"):
        page.link(name, CHECKOUT / name)
    page.link("build", page.build)


def install(page):
    """Installs the build in ~/.local, for a home in the page's folder."""
    page.environment["HOME"] = str(page.folder)
    # Naming CMake's default component keeps the manifest of a real installation.
    page.shell(f"cmake --install {page.build} --component Unspecified --prefix ~/.local")
