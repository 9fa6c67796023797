"""The pages about starting a program, and keeping it going."""

import signal

from inputs import make_folder_of_pictures

# Messages may come between the lines of the README's program, so only its last is looked for.
LAST_SQUARE = "998001\n"


def running(page):
    page.link("program", page.build / "bin/manual-readme-a-program")
    swap = {"a,b,c": "localhost,localhost,localhost", "gdb": "gdb -batch -nx -ex run"}
    assert page.run("top", swap).count(LAST_SQUARE) == 4
    assert page.run("cores-and-binding", swap={"PE=8 -np 8": "PE=1 -np 1"}).count(LAST_SQUARE) == 2
    page.shows("options", page.shell("TAGFLOW_PROGRESS=lines test-mishaps dawdle"))
    page.run_fragments()


def long_jobs(page):
    page.run_fragments()
    make_folder_of_pictures(page, "pictures")
    page.write("pictures/11.png", "no picture")
    page.run("top-2")
    assert page.shell("cat table.csv bad.txt").count(".png") == 11
    requeue_and_resume(page)
    report_trouble(page)


def requeue_and_resume(page):
    page.shell("mv table.csv unbroken.csv")
    swap = {"scontrol": "echo scontrol", r"\$SLURM_JOB_ID": "17", r"\A.*\n": r"\g<0>set +e\n"}
    # This limit has passed before the run starts. So small a job could end before it met another.
    assert "scontrol requeue 17" in page.run("under-slurm", swap | {"3h50m": "1us"}, status=75)
    assert "scontrol" not in page.run("under-slurm", swap)
    page.shell("cmp table.csv unbroken.csv")


def report_trouble(page):
    page.shows("what-is-it-doing", page.shell("mpirun -np 2 test-mishaps be-asked"))
    page.shows("a-crash", page.shell("ulimit -c 0; test-mishaps crash; exit", 128 + signal.SIGSEGV))
    verdict = page.shell("TAGFLOW_VERIFY=1 mpirun -np 2 test-mishaps differ", status=1)
    page.shows("results-that-differ-from-run-to-run", verdict)

    job = "example-detect pictures table.csv bad.txt"
    swap = {"program ARGUMENTS": job, "gdb": "gdb -batch -nx"}
    assert "(exception thrown)" in page.run("an-exception", swap)
