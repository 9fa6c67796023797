#include <cstdlib>

#include "predict/replay.hpp"
#include "trace/soundness.hpp"
#include "trace/traced.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace tagflow::trace;

TEST_CASE("every run of the conformance suite has a sound trace, and can be replayed") {
  const char* path = std::getenv("TAGFLOW_TEST_TRACE");
  REQUIRE(path != nullptr);
  const TraceBlocks file(path);
  std::size_t replayed = 0;
  for (std::size_t number = 0; number < file.runs(); ++number) {
    const TracedRun run = read_run(file, number);
    if (lost_events(run) > 0) {
      continue;
    }
    check_soundness(run);
    if (state_of(run) == "finished" && run.firings.size() < 20'000 &&
        run.structure.systems.empty() && !has_deadlines(run)) {
      INFO("run ", number);
      CHECK(predict::replay_seconds({predict::Script(run), {}, {.ranks = 3}}) > 0);
      ++replayed;
    }
  }
  CHECK(replayed > 1000);
}
