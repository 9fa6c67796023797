"""The pages of the ready programs."""

import re

from inputs import (
    link_checkout,
    make_folder_of_pictures,
    make_pictures,
    make_signal,
    make_sound,
    make_talk,
    make_videos,
)
from references import expect_flags_documented

# A white square on black, which goes right by 8 pixels a frame.
SQUARE = (
    "color=black:240x120:25:0.8,"
    r"geq=255*between(X-8*N\,40\,69)*between(Y\,40\,69)*gt(N\,0):128:128"
)

# Two white lines that meet at the horizon.
ROAD = (
    "color=gray:320x180:25:0.2,"
    r"geq=90+160*lt(abs(abs(X-160)-1.4*(Y-100))\,2)*gt(Y\,104):128:128"
)


def expect_same_pixels(page, first, second):
    decode = "ffmpeg -v error -i {} -f rawvideo -pix_fmt rgb24 - | cksum"
    assert page.shell(decode.format(first)) == page.shell(decode.format(second))


def mjpeg(page):
    expect_flags_documented(page, "tagflow-mjpeg", "running", "media")
    link_checkout(page)
    make_videos(page, "foreman.y4m", "film.y4m")
    make_talk(page, "talk.mp4")
    page.shows("top-2", page.run("top"))
    page.run("long-jobs")
    page.run("in-the-kernel-language")


def sift(page):
    expect_flags_documented(page, "tagflow-sift", "running", "media")
    make_pictures(page, "photo.jpg", "box.png", "scene.png")
    make_videos(page, "walk.mp4")
    page.shows("match", page.run("top"))

    make_folder_of_pictures(page, "photos")
    page.run("long-jobs")
    page.link("photos/20.png", "nowhere")
    page.write("photos/59.png", "no picture")
    page.shows("long-jobs-2", page.run("long-jobs", status=1))

    link_checkout(page)
    page.link("../shared/data", page.environment["TAGFLOW_TEST_DATA"])
    report = page.run("accuracy", shorten={"test-sift": "test-sift --count"})
    assert re.search(r"(filters|test cases): +[1-9]", report), report


def vision(page):
    expect_flags_documented(page, "tagflow-vision", "running", "media")
    make_pictures(page, "page.png", "coins.png", "photo.jpg")
    make_videos(page, "in.mp4", "yard.mp4", source=SQUARE)
    make_videos(page, "drive.mp4", source=ROAD)
    page.run("top")
    page.shows_json("binarize-and-label", page.shell("cat regions.jsonl"))
    page.shows_json("track", page.shell("cat tracks.jsonl"))
    page.shows_json("lanes", page.shell("cat lanes.jsonl"))
    page.run("live-input", swap={"/dev/video0": "drive.mp4"})


def dsp(page):
    expect_flags_documented(page, "tagflow-dsp", "running", "media")
    make_sound(page, "speech.wav")
    make_signal(page, "signal.f32")
    make_signal(page, "day.f32")
    make_talk(page, "talk.mp4")
    make_pictures(page, "photo.png", size="640x427")
    page.run("top", swap={"ffplay": "SDL_AUDIODRIVER=dummy ffplay -nodisp -autoexit"})
    expect_same_pixels(page, "photo.png", "back.png")
    page.run("pictures")
    page.run("checkpoints")


def flow(page):
    expect_flags_documented(page, "tagflow-flow", "running", "media")
    link_checkout(page)
    make_sound(page, "speech.wav")
    make_videos(page, "clip.mp4")
    make_pictures(page, "left.jpg", "right.jpg", "photo.jpg", "photo.png")
    page.write("matrix.csv", "1,2\n3,4\n")
    page.run("top", swap={"fir --check": "fir --check --blocks 2 --block 4096"})
    page.run("dwt-and-blend")
    expect_same_pixels(page, "photo.png", "back.png")
