"""The pages that a newcomer reads first, and the one for contributors."""

from blocks import CHECKOUT
from inputs import install, link_checkout, make_videos

SQUARES = "".join(f"{number * number}\n" for number in range(1000))

# Leaves only the installing. Naming the component keeps the manifest of a real installation.
ONLY_INSTALL = {
    r"^(cmake -S|cmake --build|ctest) .*\n": "",
    "--prefix": "--component Unspecified --prefix",
}


def enter_checkout(page):
    """In full, a page builds a copy of its own."""
    page.environment["HOME"] = str(page.folder)
    if page.in_full:
        page.shell(f"cp -R {CHECKOUT}/{{CMakeLists.txt,README.md,apps,docs,graph,interpreter}} .")
        page.shell(f"cp -R {CHECKOUT}/{{skeletons,tests,tools}} .")
    else:
        link_checkout(page)


def configure(page, folder, flags=""):
    page.shell(f"cmake -S {folder} -B {folder}/build -DCMAKE_PREFIX_PATH=$HOME/.local {flags}")


def build_and_run(page, folder, program):
    page.shell(f"cmake --build {folder}/build --parallel $(nproc)")
    return page.shell(f"{folder}/build/{program}")


def readme(page):
    enter_checkout(page)
    usage = page.run("top", swap={r"^(tools/\w+)": r"\1 --help"})
    assert usage.count("Usage:") == 2
    make_videos(page, "foreman.y4m")
    assert "10 frames" in page.run("top-2", shorten=ONLY_INSTALL)
    page.save("a-program")
    assert page.run("a-program-2") == SQUARES


def building(page):
    enter_checkout(page)
    page.run("by-hand", shorten=ONLY_INSTALL)
    page.check_syntax("as-a-debian-package")
    page.check_syntax("with-no-root")
    example = (CHECKOUT / "apps/examples/squares.cpp").read_text()

    page.write("main.cpp", example)
    page.run("pkg-config")
    assert page.shell("./a.out") == SQUARES

    page.write("found/main.cpp", example)
    page.save("find_package", "found/CMakeLists.txt")
    configure(page, "found")
    assert build_and_run(page, "found", "squares") == SQUARES

    # The block takes the place of find_package.
    page.write("fetched/main.cpp", example)
    page.save("fetchcontent", "fetched/fetch.cmake", swap={"<url>": f"file://{CHECKOUT}"})
    page.save("find_package", "fetched/CMakeLists.txt", {"^find_package.*": "include(fetch.cmake)"})
    configure(page, "fetched", f"-DFETCHCONTENT_SOURCE_DIR_TAGFLOW={CHECKOUT}")
    if page.in_full:
        assert build_and_run(page, "fetched", "squares") == SQUARES


def tutorial(page):
    install(page)
    settings = page.run("top", swap={r"\Z": 'printf "%s\\\\n" "$PATH" "$PKG_CONFIG_PATH"\n'})
    page.environment |= dict(zip(["PATH", "PKG_CONFIG_PATH"], settings.splitlines()))
    page.save("one-lambda")
    page.replay("one-lambda-2")

    page.link_program("a-stream", "fractal")
    page.replay("a-stream-2")
    assert "400,400" in page.shell("ffprobe -v error -show_streams -of csv fractal.pgm")
    page.run_fragments()
    page.replay("a-trace", is_exact=False)
    page.run("a-trace-2")

    page.save("on-a-cluster", swap={r"node1 slots=1\nnode2 slots=1": "localhost slots=2"})
    assert "Between ranks" in page.run("on-a-cluster-2")
    page.save("on-a-cluster-3", "job.sh")
    assert "Bottleneck" in page.run("on-a-cluster-4", swap={"sbatch --wait": "bash"})
    page.shell("cmp fractal.pgm alone.pgm")


def contributing(page):
    # CTest would write its logs over those of the run that this test is part of.
    page.write("build/CTestTestfile.cmake", f'subdirs("{page.build}/tests")')
    assert "0 tests failed out of 1" in page.run("tests")
