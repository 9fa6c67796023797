"""The pages about writing a program."""

import re
import struct

from blocks import CHECKOUT
from inputs import install, make_videos
from pages.starting import build_and_run, configure


def mishaps(page, *names):
    return "".join(page.shell(f"test-mishaps {name}", status=1) for name in names)


def skeletons(page):
    page.link_program("top", "program")
    assert page.shell("mpirun -np 2 ./program") == f"{sum(cell * cell for cell in range(100))}\n"
    page.run_fragments()
    page.shows("failure-and-cancellation", mishaps(page, "throw-in-part"))


def graphs(page):
    page.run_fragments()
    page.shows("zip", page.shell("test-planted stalling 100000", status=1))


def realtime(page):
    page.run_fragments()


def fields(page):
    heat = [0] * 500 + [100] + [0] * 499
    expected = []
    for _ in range(101):
        expected.append(heat[500])
        heat = [sum(heat[max(x - 1, 0) : x + 2]) / 3 for x in range(1000)]
    printed = re.findall(r"(?m)^[\d.]+$", page.run_fragments())
    assert len(printed) == len(expected), printed
    assert all(abs(float(one) - other) < 0.001 for one, other in zip(printed, expected)), printed

    errors = mishaps(page, "store-twice", "starve-instance", "read-outside")
    page.shows("errors", errors, varying=r"life\.cpp")


def filters(page):
    (page.folder / "in.f32").write_bytes(struct.pack("3f", 1, 4, 9))
    page.run_fragments()
    assert (page.folder / "out.f32").read_bytes() == struct.pack("4f", 5, 3, 13, 5)
    page.shows("graphs-2", mishaps(page, "unbalance", "starve-loop"))
    page.shows("failure", mishaps(page, "throw-in-filter"))


def modules(page):
    assert "2 faces, 2 samples" in page.run_fragments()


def flow_models(page):
    page.link_program("top", "program")
    assert page.shell("./program") == "200 200\n600 1200\n"
    page.save("files")
    page.save("files-2")
    page.write("in.txt", "8\n8\n")
    page.write("last.txt", "0\n4\n")
    page.shell("tagflow-flow run smooth.toml in.txt last.txt smooth.txt --size 1")
    page.shell("tagflow-flow run twice.toml in.txt twice.txt --size 1")
    assert page.shell("cat smooth.txt twice.txt").split() == ["2", "5", "1", "2.25"]


def media(page):
    make_videos(page, "in.mp4", source="color=black:64x48:25:0.2")
    page.link_program("top", "program")
    page.shell("mpirun -np 2 ./program")
    page.shell("ffmpeg -v error -i out.mkv -f rawvideo out.yuv")
    assert (page.folder / "out.yuv").read_bytes()[: 64 * 48] == bytes([255 - 16] * 64 * 48)

    make_videos(page, "people.yuv", source="testsrc2=160x96:6:1")
    assert "6 frames" in page.run("reading")
    page.shell("rm out.avi")

    # It reads its flags before it opens the device.
    complaint = page.run("cameras", swap={"/dev/video0": "./no-camera"}, status=1)
    assert re.fullmatch(r"Cannot open device ./no-camera, exiting.\n", complaint), complaint

    page.write("in.y4m", "YUV4MPEG2 W2 H2 F25:1 Cmono\nFRAME\nabcdFRAME\nabcdFRAME\nab")
    page.link("out.avi", "/dev/full")
    errors = page.shell("tagflow-mjpeg in.y4m cut.avi", status=1)
    errors += f'cannot read "/dev/video0": {message_of_busy_camera()}\n'
    errors += page.shell("tagflow-mjpeg in.mp4 out.avi", status=1)
    page.shows("errors", errors)


def message_of_busy_camera():
    """Only the mock driver of tests/media can be busy, so this is taken from the source."""
    sources = "".join(path.read_text() for path in (CHECKOUT / "apps/media/src").rglob("*.cpp"))
    return re.search(r'"(the camera is busy[^"]*)"', sources)[1]


def kernel_tutorial(page):
    for section in ("fields-kernels-and-indices", "ages", "streams-sets-and-state"):
        page.save(section)
        page.replay(f"{section}-2")
    page.shell("tagflow graph heat.p2g | dot -Tsvg >heat.svg")
    page.save("when-it-goes-wrong")
    page.replay("when-it-goes-wrong-2", status=1)


def kernel_language(page):
    for section in ("in-c-blocks", "files"):
        page.save(section)
        page.replay(f"{section}-2")

    install(page)
    start = "cmake_minimum_required(VERSION 3.25)\nproject(life CXX)\nfind_package(tagflow)\n"
    page.save("commands", "life/CMakeLists.txt", swap={r"\A": start})
    page.link("life/life.p2g", CHECKOUT / "apps/examples/kernels/life.p2g")
    page.write("life/more.cpp", "")
    configure(page, "life")
    first_board = build_and_run(page, "life", "life --size 5 --steps 0")
    assert first_board.split() == [".....", ".....", "...##", "..##.", "...#."]
