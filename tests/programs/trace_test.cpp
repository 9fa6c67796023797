#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <string>

#include "programs/shell.hpp"

using namespace tagflow::testing;

namespace {

using Json = nlohmann::json;

Json summary_in(const Shell& shell, const std::string& arguments = "t") {
  return Json::parse(shell.must("tagflow trace summary --json " + arguments).output);
}

Json summary_of(const std::string& command) {
  const Shell shell;
  shell.must("TAGFLOW_TRACE=t " + command);
  return summary_in(shell);
}

/// As test-planted prints its report.
std::string counts_in(const Json& summary) {
  std::string counts;
  for (const Json& node : summary.at("nodes")) {
    counts += node.at("name").get<std::string>();
    for (const Json& count : node.at("count_by_rank")) {
      counts += '\t' + count.dump();
    }
    counts += '\n';
  }
  return counts;
}

void check_bottleneck(const std::string& command, const std::string& kind, const Json& node) {
  const Json bottleneck = summary_of(command).at("bottleneck");
  INFO(command, ": ", bottleneck.at("finding").get<std::string>());
  CHECK(bottleneck.at("kind") == kind);
  CHECK(bottleneck.at("node") == node);
}

}  // namespace

TEST_CASE("a trace has the counts of the program's own report, alone and on 1 to 4 ranks") {
  const Shell shell;
  for (int ranks = 0; ranks <= 4; ++ranks) {
    for (const char* program : {"tree 60", "quick 30000"}) {
      const Finished finished =
          shell.must("TAGFLOW_TRACE=t " + on_ranks(ranks) + "test-planted " + program);
      const Json summary = summary_in(shell);
      CHECK(counts_in(summary) == finished.output);
      CHECK(summary.at("ranks").back().at("peak_memory_bytes") > 1'000'000);
      CHECK(!summary.at("ranks").back().at("cores").empty());
    }
  }
  const Finished sequential =
      shell.must("TAGFLOW_SEQUENTIAL=1 TAGFLOW_TRACE=t test-planted tree 20");
  CHECK(counts_in(summary_in(shell)) == sequential.output);
}

TEST_CASE("only rank 0 needs the trace's folder") {
  const Shell shell;
  shell.must("mkdir a b && TAGFLOW_TRACE=t " + on_ranks(1) +
             "-wdir a test-planted plain 20 : -np 1 -wdir b test-planted plain 20 && rmdir b");
  CHECK(summary_in(shell, "a/t").at("nodes").at(1).at("count") == 20);
}

TEST_CASE("the summary names the bottleneck that was planted in a real program") {
  check_bottleneck("test-planted slow-stage", "slow_stage", "track");
  check_bottleneck("test-planted slow-sink", "slow_sink", "store");
  check_bottleneck("TAGFLOW_WORKERS=2 TAGFLOW_WINDOW=1 test-planted plain", "small_window",
                   "count");
  check_bottleneck("test-planted blocked 300", "blocked_kernel", "fetch");
  check_bottleneck("TAGFLOW_WORKERS=1 " + on_ranks(2) + "test-planted fat-token 20", "fat_token",
                   "inflate");
  const std::string own_core = "$(taskset -pc $$ | sed 's/.*: //; s/[-,].*//')";
  check_bottleneck("TAGFLOW_WORKERS=3 taskset -c " + own_core + " test-planted plain",
                   "too_few_cores", nullptr);
}

TEST_CASE("a node's CPU time leaves out the time for which it is blocked") {
  const Json nodes = summary_of("test-planted blocked 100").at("nodes");
  CHECK(nodes.at(1).at("kernel_seconds") >= 0.3);
  CHECK(nodes.at(1).at("blocked_seconds") > 0.25);
  CHECK(nodes.at(1).at("cpu_seconds") < 0.05);
  // This one computes for 2 ms of its thread's processor time.
  CHECK(summary_of("test-planted plain 100").at("nodes").at(1).at("cpu_seconds").get<double>() ==
        doctest::Approx(0.2).epsilon(0.1).scale(0));
}

TEST_CASE("a replay needs no core for the time that a kernel is blocked") {
  const Shell shell;
  shell.must(R"(TAGFLOW_TRACE=t test-planted blocked; echo '{"core_scaling": [1]}' >m)");
  const auto seconds_on = [&shell](const std::string& workers) -> double {
    const std::string command = "tagflow predict t --json --machine m --run 0 --workers " + workers;
    return Json::parse(shell.must(command).output).at("seconds");
  };
  CHECK(seconds_on("8") < seconds_on("1") / 3);
}

TEST_CASE("the stats table needs no file, and sums all ranks") {
  const Shell shell;
  const std::string errors =
      shell.must("TAGFLOW_STATS=1 " + on_ranks(2) + "test-planted plain 37").errors;
  CHECK(contains(errors, "dispatch"));
  CHECK(contains(errors, "  work      37 "));
  CHECK(shell.must("ls").output.empty());
}

TEST_CASE("the traces of a failed, a stalled, a growing and a killed run open") {
  const Shell shell;
  CHECK(shell.run("TAGFLOW_TRACE=t " + on_ranks(2) + "test-planted failing").status == 1);
  CHECK(contains(summary_in(shell).at("error"), "\"work\" failed at age 50"));
  CHECK(shell.run("TAGFLOW_TRACE=t test-planted stalling 1000000").status == 1);
  CHECK(summary_in(shell).at("state") == "stalled");

  shell.must(R"(TAGFLOW_TRACE=k test-planted plain 1000000 & job=$!
                until tagflow trace age k 30 >/dev/null 2>&1; do sleep 0.05; done
                TAGFLOW_TRACE=k test-planted 2>second && exit 1
                kill -KILL $job; wait $job; test $? = 137)");
  CHECK(contains(shell.read("second"), "another process is writing it"));
  CHECK(summary_in(shell, "k").at("state") == "unfinished");
  CHECK(summary_in(shell, "k").at("nodes").at(0).at("count") > 30);
  shell.check_fails("tagflow predict k", 1, "unfinished");
}

TEST_CASE("a file that does not keep up costs counted events, and no memory") {
  const Shell shell;
  // Nothing is read from the pipe until the last item has passed.
  const Finished finished = shell.must(
      R"(mkfifo pipe; (exec <pipe; until test -s report; do sleep 0.05; done; cat >t) &
         TAGFLOW_WORKERS=1 TAGFLOW_TRACE=pipe test-planted announcing 6000000 >report; wait; cat report)");
  const Json summary = summary_in(shell);
  std::uint64_t recorded = 0;
  for (const Json& node : summary.at("nodes")) {
    recorded += node.at("count").get<std::uint64_t>();
  }
  const auto lost = summary.at("lost_events").get<std::uint64_t>();
  CHECK(contains(finished.output, "count\t6000000"));
  CHECK(lost > 10'000'000);
  CHECK(recorded + lost >= 18'000'000);
  // Each batch adds an event for its dispatch, and batches are smaller on a busy machine.
  CHECK(recorded + lost < 27'000'000);
  CHECK(summary.at("ranks").at(0).at("peak_memory_bytes") < 40'000'000);
}

TEST_CASE("a trace never replaces another kind of file, and a full disk does not stop the run") {
  const Shell shell;
  shell.check_fails("echo precious >in; TAGFLOW_TRACE=in " + on_ranks(2) + "test-planted", 1,
                    "holds something else");
  CHECK(shell.read("in") == "precious\n");
  shell.check_fails("TAGFLOW_TRACE=no/such/folder test-planted", 1, "No such file");
  shell.check_fails("ulimit -f 8; TAGFLOW_TRACE=t test-planted quick 100000", 0,
                    "the trace ends here");
  CHECK(summary_in(shell).at("state") == "unfinished");
}

TEST_CASE("the readers take --run and --ages, and refuse what is not there") {
  const Shell shell;
  shell.must("TAGFLOW_TRACE=t test-planted twice 40");
  CHECK(summary_in(shell).at("nodes").at(1).at("name") == "work");
  CHECK(summary_in(shell, "t --run 0").at("nodes").at(1).at("count") == 40);
  CHECK(summary_in(shell, "t --run 0 --ages 10:19").at("nodes").at(1).at("count") == 10);
  CHECK(contains(shell.must("tagflow trace age t 30 --run 0").output, "double"));
  CHECK(contains(shell.must("tagflow trace compare t t --ages 3:4").output, "2 -> 2"));
  shell.check_fails("tagflow trace age t 30", 1, "no firing of age 30");
  shell.check_fails("tagflow trace summary t --run 2", 2, "its last is run 1");
  shell.check_fails("tagflow trace summary t --ages 9:3", 2, "--ages");
  shell.check_fails("tagflow trace summary", 2, "FILE");
  shell.check_fails("tagflow trace export t -o t", 2, "is a trace");
  shell.must("tagflow trace export t -o events && tagflow trace export t -o - | cmp - events");
  shell.must("ln -s far link && tagflow trace export t -o link && cmp far events");
  shell.must("exec 3>open && tagflow trace export t -o /dev/fd/3 && cmp /dev/fd/3 events");
  shell.check_fails("tagflow trace export t -o /dev/full", 1, "No space left");
  shell.check_fails("tagflow trace summary t >/dev/full", 1, "No space left");
  shell.check_fails("tagflow predict t --faster work", 2, "--faster");
}

TEST_CASE("names and labels stay text in JSON and on a terminal") {
  const Shell shell;
  shell.must("TAGFLOW_TRACE=t test-planted hostile 3 && tagflow trace export t -o run.json");
  const std::string name = "</script><b>\"x";
  CHECK(summary_in(shell).at("nodes").at(1).at("name") == name);
  int slices = 0;
  const Json exported = Json::parse(shell.read("run.json"));
  for (const Json& event : exported.at("traceEvents")) {
    if (event.at("name") == name) {
      CHECK(event.at("args").at("label") == "</script><i>\\\xef\xbf\xbd\x1b[2J&amp;");
      ++slices;
    }
  }
  CHECK(slices == 3);
  const std::string text = shell.must("tagflow trace summary t; tagflow trace age t 1").output;
  CHECK(contains(text, name));
  CHECK(!contains(text, "\x1b"));
}

TEST_CASE("a planned run gives the same output, with each part where the plan has it") {
  const Shell shell;
  const std::string alone =
      shell.must("TAGFLOW_WORKERS=1 TAGFLOW_TRACE=t test-planted parts 20").output;
  shell.must("tagflow plan t --ranks 2 -o p");
  const std::string planned =
      shell.must("TAGFLOW_PLAN=p " + on_ranks(2) + "test-planted parts 20").output;
  CHECK(planned.substr(0, planned.find("count")) == alone.substr(0, alone.find("count")));
  int lent = 0;
  const Json plan = Json::parse(shell.read("p"));
  for (const Json& step : plan.at("steps")) {
    lent += step.at("rank") == 1 && step.at("node") == 2 ? 1 : 0;
  }
  CHECK(contains(planned, fmt::format("work\t{}\t{}\n", 20 * (4 - lent), 20 * lent)));

  shell.check_fails("TAGFLOW_PLAN=p test-planted parts", 2, "is for mpirun -np 2");
  shell.check_fails("TAGFLOW_PLAN=t " + on_ranks(2) + "test-planted parts", 2, "not a whole plan");
  shell.check_fails("TAGFLOW_PLAN=none test-planted parts", 2, "No such file");
  shell.check_fails("TAGFLOW_PLAN=p " + on_ranks(2) + "test-planted plain 3", 0,
                    "for another graph");
  shell.check_fails("TAGFLOW_TRACE=t test-planted tree 9; tagflow plan t -o q", 1,
                    "\"is_trivial\"");
}

TEST_CASE("a calibration writes a machine that predict takes") {
  const Shell shell;
  shell.must("TAGFLOW_TRACE=t test-planted plain 20");
  for (const int ranks : {0, 2}) {
    shell.must(on_ranks(ranks) + "tagflow calibrate -o m");
    CHECK(Json::parse(shell.read("m")).at("core_scaling").at(0) == 1);
    const Json answer =
        Json::parse(shell.must("tagflow predict t --ranks 2 --machine m --json").output);
    CHECK(answer.at("seconds") > answer.at("run_seconds"));
    CHECK(answer.at("run_seconds") > 0);
  }
}
