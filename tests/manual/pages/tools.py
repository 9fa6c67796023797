"""The pages about the tagflow command, traces and the benchmark."""

import re

from inputs import link_checkout
from references import FLAG, expect_flags_documented

ADD_ONE = """
inputs = [{ name = "x" }]
outputs = [{ name = "y" }]
iterations = 3
swaps = [{ output = "y", input = "x" }]
source = '''kernel void add_one(global const float* x, global float* y) {
  y[get_global_id(0)] = x[get_global_id(0)] + 1;
}'''
"""


def write_program(page, command):
    page.write("program", f"#!/bin/sh\nexec {command}\n")
    page.shell("chmod +x program")


def command(page):
    assert "encode" in page.run("top")
    expect_flags_documented(page, "tagflow")


def tracing(page):
    write_program(page, "tagflow-mjpeg --pattern 320x240:60 --strips 4 out.avi")
    assert "Bottleneck" in page.run("top")
    page.replay("one-age", is_exact=False)

    page.run_fragments()
    assert "7.jpg" in page.shell("tagflow trace summary labelled.trace")

    page.write("add.toml", ADD_ONE)
    page.write("in.txt", "1 2 3 4\n")
    page.shell("tagflow-flow run add.toml in.txt out.txt --trace device.trace")
    page.shows("devices", page.shell("tagflow trace summary device.trace"))
    page.shows("devices-2", page.shell("tagflow trace age device.trace 0"))

    page.shell("test-live-run run.trace detect")
    page.shows("live-runs", page.shell("tagflow trace summary run.trace"))
    page.replay("one-age-2")


def viewer(page):
    write_program(page, "test-planted plain 10")
    page.run("top")
    page.shell("grep -q '<html' run.html; grep -q '<svg' run.svg")


def prediction(page):
    # A calibration is of no use while other tests keep the machine busy.
    page.write("cluster.json", '{"ranks_per_host": 2}')
    write_program(page, "tagflow-mjpeg --pattern 320x240:20 out.avi")
    page.run("predict")
    assert "tagflow-machine" in page.run("the-machine", swap={"-np 8": "-np 2"})
    write_program(page, "test-planted parts 10")
    page.shell("TAGFLOW_TRACE=run.trace ./program")
    page.shows("plan-2", page.run("plan"), varying=r"(?:work\[\d\],? ?)+")


def bench(page):
    assert "recursion" in page.run("top")
    expect_flags_documented(page, "tagflow-bench")
    names = re.search(r"\{(.*)\}", page.shell("tagflow-bench --help"))[1].split(",")
    assert not [name for name in names if f"`{name}`" not in page.path.read_text()]


def performance(page):
    link_checkout(page)
    page.link("../shared/data", page.environment["TAGFLOW_TEST_DATA"])
    known_flags = set(re.findall(FLAG, page.shell("tagflow-bench --help")))
    for name, block in page.blocks.items():
        # With --help it still checks the names and values, but overlooks unknown flags.
        report = page.run(name, shorten={r"(tagflow-bench .*)": r"\1 --help"})
        if page.in_full:
            print(block.text + report, flush=True)
        assert known_flags.issuperset(re.findall(FLAG, block.text)), block.text
