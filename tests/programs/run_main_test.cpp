#include <doctest/doctest.h>

#include <csignal>

#include "programs/shell.hpp"

using namespace tagflow::testing;

TEST_CASE("a program that succeeds prints its results and nothing else") {
  for (const int ranks : {0, 3}) {
    const Finished finished = Shell().must(on_ranks(ranks) + "test-subject count");
    CHECK(finished.output == "0\n1\n2\nfinished\n");
    CHECK(finished.messages.empty());
  }
}

TEST_CASE("a kernel's error is printed once, after the earlier ages") {
  for (const int ranks : {0, 3}) {
    const Shell shell;
    shell.check_fails(on_ranks(ranks) + "test-subject fail-in-kernel", 1,
                      "tagflow: node \"work\" failed at age 2 on rank ");
    CHECK(shell.read(".output") == "0\n1\nfinished\n");
  }
}

TEST_CASE("what ends one rank's main ends the job, and is the one message") {
  Shell().check_fails(on_ranks(3) + "test-subject fail-on-last-rank", 2, "only this rank minds");
  CHECK(Shell().run(on_ranks(3) + "test-subject return-three").status == 3);
}

TEST_CASE("a kernel that calls exit ends the job, and is told what to do instead") {
  for (const int ranks : {0, 2}) {
    Shell().check_fails(on_ranks(ranks) + "test-subject exit-in-kernel", 1, "throw an exception");
  }
}

TEST_CASE("a signal on any rank cancels the run, and the sink finishes") {
  for (const int ranks : {0, 2}) {
    const Shell shell;
    shell.check_fails(on_ranks(ranks) + "test-subject signal-self", 143, "stopped by SIGTERM");
    CHECK(shell.read(".output").starts_with("0\n1\n2\n3\n4\n5\n"));
    CHECK(shell.read(".output").ends_with("\nfinished\n"));
  }
}

TEST_CASE("a signal that arrives twice at once counts as one") {
  const Shell shell;
  shell.check_fails("test-subject signal-twice", 143, "stopped by SIGTERM");
  CHECK(shell.read(".output").ends_with("\nfinished\n"));
}

TEST_CASE("a run that is started after a signal gives no result, on any rank") {
  for (const int ranks : {0, 3}) {
    const Shell shell;
    shell.check_fails(on_ranks(ranks) + "test-subject run-after-signal", 143, "stopped by SIGTERM");
    CHECK_FALSE(contains(shell.read(".output"), "went on"));
  }
}

TEST_CASE("a kernel that ignores a signal for seconds is named, and waited for") {
  const Finished finished = Shell().run(on_ranks(2) + "test-subject ignore-signal");
  CHECK(finished.status == 143);
  CHECK(finished.output == "0\nfinished\n");
  REQUIRE(finished.messages.size() == 2);
  CHECK(finished.messages[0].starts_with("tagflow: waiting for node \"work\" at age 0 on rank 0"));
}

TEST_CASE("a rank that is killed ends the job") {
  CHECK(Shell().run(on_ranks(3) + "test-subject kill-last-rank").status == 128 + SIGKILL);
}

TEST_CASE("a kernel that overflows its stack is stopped by the guard") {
  // It needs 9 MB, of which the last would lie in whatever is mapped below the stack.
  CHECK(Shell().run("ulimit -c 0; test-subject overflow-stack").status == 128 + SIGSEGV);
  Shell().must("ulimit -s 16000; TAGFLOW_SEQUENTIAL=1 test-subject overflow-stack");
}

TEST_CASE("TAGFLOW_PLACE moves a node to a rank or a host, and a missing one is an error") {
  const Shell shell;
  const std::string show = " " + on_ranks(3) + "test-subject show-place";
  CHECK(shell.must("TAGFLOW_PLACE=work=2" + show).output == "2\nfinished\n");
  CHECK(shell.must("TAGFLOW_PLACE=work=$(uname -n)" + show).output == "0\nfinished\n");
  shell.check_fails("TAGFLOW_PLACE=work=3" + show, 1, "pinned to rank 3");
  shell.check_fails("TAGFLOW_PLACE=work=elsewhere" + show, 1, "pinned to host \"elsewhere\"");
  shell.check_fails("TAGFLOW_PLACE=wrok=1" + show, 0, "warning: TAGFLOW_PLACE names \"wrok\"");
  shell.must("TAGFLOW_SEQUENTIAL=1 TAGFLOW_PLACE=work=elsewhere" + show);
}

TEST_CASE("a binding that leaves cores unused gets one hint, whose advice ends it") {
  const Shell shell;
  const std::string bound = on_ranks(1) + "--bind-to hwthread test-subject use-opaque-type";
  const bool has_one_core = shell.must("env -u OMP_NUM_THREADS nproc").output == "1\n";
  CHECK(shell.must(bound).hints.size() == (has_one_core ? 0 : 1));
  CHECK(shell.must("TAGFLOW_WORKERS=1 " + bound).hints.empty());
  CHECK(shell.must(on_ranks(1) + "--bind-to none test-subject count").hints.empty());
}

TEST_CASE("a wrong variable is a usage error that names it") {
  for (const std::string name : {"WORKERS", "WINDOW", "SEQUENTIAL", "PROGRESS", "PLACE", "MPI"}) {
    Shell().check_fails("TAGFLOW_" + name + "=2x test-subject count", 2, "TAGFLOW_" + name);
  }
  Shell().check_fails("TAGFLOW_WINDOW=0 " + on_ranks(3) + "test-subject count", 2, "from 1 up");
}

TEST_CASE("rank 0's environment counts on every rank") {
  const std::string command = on_ranks(1) + "env TAGFLOW_WORKERS=3 test-subject show-workers : " +
                              "-np 1 env TAGFLOW_WORKERS=junk test-subject show-workers";
  CHECK(Shell().must(command).output == "3\n3\n");
}

TEST_CASE("by default the ranks of a host start one worker for each core between them") {
  const Shell shell;
  const int cores = std::stoi(shell.must("env -u OMP_NUM_THREADS nproc").output);
  CHECK(std::stoi(shell.must("test-subject show-workers").output) == cores);
  std::istringstream workers(
      shell.must(on_ranks(2) + "--bind-to none test-subject show-workers").output);
  int first = 0;
  int second = 0;
  workers >> first >> second;
  CHECK(first + second == std::max(cores, 2));
}

TEST_CASE("a launcher whose size is not MPI's is refused by its first process") {
  // These are the variables of MPICH's launcher, under which Open MPI starts each process alone.
  const Shell shell;
  shell.check_fails("for rank in 0 1; do PMI_RANK=$rank PMI_SIZE=2 test-subject count; done", 1,
                    "the launcher started 2 processes, but MPI sees 1");
  CHECK(shell.read(".output").empty());
  shell.must("PMI_RANK=0 PMI_SIZE=2 TAGFLOW_MPI=0 test-subject count");
}

TEST_CASE("an unsendable type gets one warning that names it, and only where it matters") {
  const Finished spread = Shell().must(on_ranks(3) + "test-subject use-opaque-type");
  REQUIRE(spread.messages.size() == 1);
  CHECK(contains(spread.messages.front(), "Opaque cannot cross ranks"));
  CHECK(Shell().must("test-subject use-opaque-type").messages.empty());
}

TEST_CASE("any program shows progress: lines in a log, and a bar on a terminal") {
  for (const int ranks : {0, 2}) {
    const std::string command = "TAGFLOW_PROGRESS=1 " + on_ranks(ranks) + "test-subject count";
    const Finished logged = Shell().must(command);
    CHECK(logged.messages.back().starts_with("tagflow: 3/3 (100%), "));
    CHECK_FALSE(contains(logged.errors, "\r"));
    const Finished watched = Shell().must("script -qec " + shell_word(command) + " /dev/null");
    CHECK(contains(watched.output, "[####################] 3/3 (100%), "));
  }
}

TEST_CASE("TAGFLOW_GRAPH writes a file that Graphviz draws, or says why it cannot") {
  const Shell shell;
  shell.must("TAGFLOW_GRAPH=graph.dot " + on_ranks(2) + "test-subject count");
  CHECK(contains(shell.must("dot -Tsvg graph.dot").output, ">work</text>"));
  shell.check_fails("TAGFLOW_GRAPH=no/graph.dot " + on_ranks(2) + "test-subject count", 1,
                    "cannot write the graph to \"no/graph.dot\": No such file or directory");
  shell.must("echo precious >notes && TAGFLOW_GRAPH=graph.dot test-subject count");
  shell.check_fails("TAGFLOW_GRAPH=notes test-subject count", 1, "it holds something else");
  CHECK(shell.read("notes") == "precious\n");
}
