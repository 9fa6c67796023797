// Time limits and checkpoints, as a batch script meets them.

#include <doctest/doctest.h>

#include <filesystem>
#include <string>

#include "programs/shell.hpp"

using namespace tagflow::testing;

namespace {

const std::string checkpointed = "TAGFLOW_CHECKPOINT=ck ";

std::string unbroken_sums() {
  std::string lines;
  for (long sum = 190, number = 0; number < 400; sum += number++) {
    lines += std::to_string(sum) + "\n";
  }
  return lines;
}

/// Leaves a checkpoint from the middle of the second run.
void stop_sums(const Shell& shell) {
  const std::string command = checkpointed + "TAGFLOW_TIME_LIMIT=250ms test-long_job sums";
  do {
    REQUIRE(shell.run(command).status == 75);
  } while (!std::filesystem::exists(shell.path("sums.txt")) || shell.read("sums.txt").empty());
}

}  // namespace

TEST_CASE("the time limit drains the run, and gives status 75") {
  for (const int ranks : {0, 2}) {
    const Shell shell;
    shell.check_fails("TAGFLOW_TIME_LIMIT=300ms " + on_ranks(ranks) + "test-long_job sums; " +
                          "status=$?; touch sums.txt; exit $status",
                      75, "tagflow: stopped at the time limit");
    CHECK(unbroken_sums().starts_with(shell.read("sums.txt")));
  }
  CHECK(Shell().must("TAGFLOW_TIME_LIMIT=3h50m test-long_job pure").messages.empty());
}

TEST_CASE("a time needs its units") {
  for (const std::string time : {"230", "0s", "-1h", "3h50", "1e3s", "nanh", "3:50:00", "99999d"}) {
    Shell().check_fails("TAGFLOW_TIME_LIMIT=" + time + " test-long_job pure", 2, "such as 3h50m");
  }
}

TEST_CASE("a job that is requeued on other ranks ends as an unbroken one, and leaves nothing") {
  const Shell shell;
  int legs = 0;
  for (int status = 75; status == 75; ++legs) {
    status = shell
                 .run(checkpointed + "TAGFLOW_TIME_LIMIT=250ms " + on_ranks(legs % 3) +
                      "test-long_job sums")
                 .status;
    REQUIRE((status == 0 || status == 75));
    REQUIRE(legs < 100);
  }
  CHECK(legs > 1);
  CHECK(shell.read("sums.txt") == unbroken_sums());
  CHECK(shell.must("ls").output == "sums.txt\n");
}

TEST_CASE("a stop in a call, or after the sources have ended, leaves the checkpoint") {
  for (const std::string program : {"call", "drain"}) {
    const Shell shell;
    shell.check_fails(
        fmt::format("{}TAGFLOW_TIME_LIMIT=300ms test-long_job {}", checkpointed, program), 75,
        "resumes from \"ck\"");
    CHECK(std::filesystem::exists(shell.path("ck")));
  }
}

TEST_CASE("runs that are each shorter than the period are saved all the same") {
  const Shell shell;
  shell.run(checkpointed + "TAGFLOW_CHECKPOINT_EVERY=100ms test-long_job short");
  CHECK(std::filesystem::exists(shell.path("ck")));
}

TEST_CASE("a damaged checkpoint is refused, and the output stays") {
  const Shell shell;
  stop_sums(shell);
  const std::string checkpoint = shell.read("ck");
  const std::string output = shell.read("sums.txt");
  for (std::size_t place = 0; place < checkpoint.size(); place += place < 32 ? 5 : 211) {
    std::string damaged = checkpoint;
    damaged[place] ^= 0x10;
    for (const std::string& contents : {damaged, checkpoint.substr(0, place + 1)}) {
      write_file(shell.path("ck"), contents);
      shell.check_fails(checkpointed + "test-long_job sums", 1, "damaged");
      CHECK(shell.read("ck") == contents);
    }
  }
  shell.check_fails(checkpointed + on_ranks(2) + "test-long_job sums", 1,
                    "cannot use the checkpoint \"ck\": it is damaged");
  CHECK(shell.read("sums.txt") == output);
}

TEST_CASE("a checkpoint is refused for another graph, and for an output that has changed") {
  const Shell shell;
  stop_sums(shell);
  const std::string checkpoint = shell.read("ck");
  shell.check_fails(checkpointed + on_ranks(2) + "test-long_job pure", 1,
                    R"(is of another graph: it has the node "stage" in place of "split")");
  CHECK(shell.read("ck") == checkpoint);
  for (const std::string change : {"sed -i s/1/2/ sums.txt", "echo >sums.txt"}) {
    shell.must(change);
    const Finished refused = shell.run(checkpointed + "test-long_job sums");
    CHECK(refused.status == 1);
    CHECK(contains(refused.errors, "cannot write \"sums.txt\": it ha"));
  }
  shell.check_fails("TAGFLOW_CHECKPOINT=sums.txt test-long_job sums", 1, "it is not a checkpoint");
  shell.check_fails("TAGFLOW_CHECKPOINT=gone/ck test-long_job sums", 1, "No such file");
}

TEST_CASE("a full disk fails the run, and the last good checkpoint still resumes it") {
  for (const std::string period : {"20ms", "1h"}) {
    const Shell shell;
    stop_sums(shell);
    const std::string checkpoint = shell.read("ck");
    const Finished failed =
        shell.run(fmt::format("ln -s /dev/full ck.partial; {}TAGFLOW_TIME_LIMIT=200ms "
                              "TAGFLOW_CHECKPOINT_EVERY={} test-long_job sums",
                              checkpointed, period));
    CHECK(failed.status == 1);
    CHECK(contains(failed.errors, "cannot write the checkpoint \"ck\": No space left on device"));
    CHECK(shell.read("ck") == checkpoint);
    shell.must(checkpointed + "test-long_job sums");
    CHECK(shell.read("sums.txt") == unbroken_sums());
  }
}

TEST_CASE("a second job waits for the first one's checkpoint, and then gives up") {
  Shell().check_fails(checkpointed + "flock ck.lock test-long_job sums", 1,
                      "another job is using it");
}

TEST_CASE("a job that appends to a file, and stops before its first item, still writes its title") {
  const Shell shell;
  const std::string command = checkpointed + "TAGFLOW_WINDOW=1 test-long_job late >>log";
  REQUIRE(shell.run("echo earlier >log; TAGFLOW_TIME_LIMIT=400ms " + command).status == 75);
  shell.must(command);
  CHECK(shell.read("log") == "earlier\ntitle\n198\n199\n");
}
