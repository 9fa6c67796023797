// Crashes, dumps and replays, verifying, and the status on SIGUSR1.

#include <doctest/doctest.h>

#include <algorithm>
#include <csignal>
#include <string>

#include "programs/shell.hpp"

using namespace tagflow::testing;

TEST_CASE("a crash inside a kernel names its node, tag, rank and label") {
  for (const std::string& way :
       {std::string(), on_ranks(2), std::string("TAGFLOW_SEQUENTIAL=1 ")}) {
    const Shell shell;
    shell.check_fails(way + "test-long_job crash; exit $?", 128 + SIGSEGV,
                      "tagflow: node \"work\" crashed with SIGSEGV at age 17 [2] on rank ");
    CHECK(contains(shell.read(".errors"), ", labelled \"part-172.jpg\"\n"));
  }
}

TEST_CASE("so does a kernel that overruns its stack") {
  Shell().check_fails("test-subject overflow-stack; exit $?", 128 + SIGSEGV,
                      "crashed with SIGSEGV at age 0");
}

TEST_CASE("a replay fires only the instruction that failed, and throws the same error") {
  for (const std::string program : {"fail", "fail-in-field"}) {
    const Shell shell;
    const Finished failed =
        shell.run("TAGFLOW_DUMP=dump " + on_ranks(3) + "test-long_job " + program);
    REQUIRE(failed.messages.size() == 2);
    CHECK(failed.messages.front().ends_with("are in \"dump\", for TAGFLOW_REPLAY"));
    shell.check_fails("TAGFLOW_REPLAY=dump test-long_job " + program, 1, failed.messages.back());
    CHECK(shell.read(".output") == (program == "fail" ? "72\n" : ""));
  }
}

TEST_CASE("a stored dump of version 1 is replayed, by its own program alone") {
  const std::string replaying = "TAGFLOW_REPLAY=" + shell_word(TAGFLOW_STORED "/fail-1.dump") + " ";
  Shell().check_fails(replaying + "test-long_job fail", 1,
                      "node \"work\" failed at age 7 [2] on rank 0: bad part 72");
  Shell().check_fails(replaying + on_ranks(2) + "test-long_job fail", 2, "without mpirun");
  Shell().check_fails(replaying + "test-long_job sums", 1, "the dump is of another program");
  Shell().check_fails(replaying + "test-long_job pure", 1, "the dump is of another program");
  Shell().check_fails("TAGFLOW_REPLAY=gone test-long_job fail", 2, "it is missing");
}

TEST_CASE("a dump does not replace a file of another kind") {
  const Shell shell;
  const Finished failed = shell.run("echo precious >text; TAGFLOW_DUMP=text test-long_job fail");
  CHECK(contains(failed.errors, "cannot write the dump \"text\": it is not a dump"));
  CHECK(shell.read("text") == "precious\n");
}

TEST_CASE("verifying tells an impure kernel from a capture that differs between ranks") {
  const auto verify = [](int ranks, const std::string& program) {
    return Shell().run("TAGFLOW_VERIFY=1 " + on_ranks(ranks) + "test-long_job " + program);
  };
  for (const int ranks : {0, 3}) {
    const Finished impure = verify(ranks, "impure");
    CHECK(impure.status == 1);
    CHECK(contains(impure.errors, "  node \"work\" at age "));
    CHECK(contains(impure.errors, "is impure"));
    CHECK(verify(ranks, "pure").status == 0);
    CHECK(verify(ranks, "fields").status == 0);
  }
  const Finished captured = verify(2, "capture-rank");
  CHECK(captured.status == 1);
  CHECK(contains(captured.errors, "  node \"work\" at age "));
  CHECK(contains(captured.errors, "is not the same on all ranks"));
  CHECK(!contains(captured.errors, "\"merge\""));
}

TEST_CASE("SIGUSR1 on any rank prints the counts and the running kernels of all") {
  for (const int ranks : {0, 3}) {
    const Finished finished = Shell().must(on_ranks(ranks) + "test-long_job status");
    CHECK(finished.messages == std::vector<std::string>{"tagflow: the run so far:"});
    CHECK(contains(finished.errors, "\n  from        2"));
    CHECK(contains(finished.errors,
                   fmt::format("rank {}:  \"linger\" at age 1, ", std::max(ranks - 1, 0))));
    CHECK(!contains(finished.errors, "for 0.0 s"));
    CHECK(contains(finished.errors, "rank 1:  idle") == (ranks == 3));
  }
}
