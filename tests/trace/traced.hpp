#pragma once

#include <doctest/doctest.h>
#include <tagflow/tagflow.hpp>

#include <chrono>
#include <ranges>

#include "simulator/simulated.hpp"
#include "support/files.hpp"
#include "support/temporary_folder.hpp"
#include "trace/reading/read_run.hpp"
#include "trace/reports/reports.hpp"

namespace tagflow::testing {

/// A trace file that simulations add their runs to.
class SimulatedTraces {
 public:
  template <Program Whole>
  SimulationResult run(Whole program, const Machine& machine, detail::SimulatedTrace trace = {}) {
    const auto file =
        detail::TraceFile::open(path(), [](const std::string& text) { FAIL_CHECK(text); });
    trace.destination = {file, file->next_run()};
    return simulate(detail::Layout(build_graph(std::move(program)), cluster_of(machine)), machine,
                    {}, trace);
  }

  std::filesystem::path path() const { return folder_ / "run.trace"; }

  trace::TracedRun last() const {
    const trace::TraceBlocks file(path());
    return read_run(file, file.runs() - 1);
  }

 private:
  TemporaryFolder folder_;
};

template <class Whole>
trace::TracedRun traced(Whole&& program, const Machine& machine) {
  SimulatedTraces traces;
  traces.run(std::forward<Whole>(program), machine);
  return traces.last();
}

inline auto items(int count) {
  return source("items", [count, next = 0]() mutable {
    return next < count ? std::optional(next++) : std::nullopt;
  });
}

/// A stage that takes so much virtual time.
inline auto taking(const char* name, std::chrono::microseconds time) {
  return stage(name, [time](int item) {
    simulate_work(time);
    return item;
  });
}

inline auto ending() {
  return sink("end", [](int /*item*/) {});
}

/// Part `index` takes `index + 1` milliseconds.
inline auto in_parts(int count) {
  const auto split = [](int /*item*/, int parts) {
    const auto indices = std::views::iota(0, parts);
    return std::vector(indices.begin(), indices.end());
  };
  const auto work = [](int index) {
    simulate_work(std::chrono::milliseconds(index + 1));
    return index;
  };
  const auto merge = [](const std::vector<int>& parts) { return static_cast<int>(parts.size()); };
  return scm(count, split, stage("work", work), merge);
}

/// The item is the tree's size.
inline auto lopsided_tree() {
  const auto divide = [](int size) { return std::vector{(size / 4) + 1, size - (size / 4) - 1}; };
  const auto solve = [](int size) {
    simulate_work(std::chrono::microseconds(300 + (size * 900)));
    return size;
  };
  return task_farm([](int size) { return size <= 2; }, solve, divide,
                   [](const std::vector<int>& sums) { return sums[0] + sums[1]; });
}

inline trace::NodeId node_named(const trace::TracedRun& run, const std::string& name) {
  const auto found = std::ranges::find(run.setup.nodes, name, &trace::NodeRecord::name);
  REQUIRE(found != run.setup.nodes.end());
  return static_cast<trace::NodeId>(found - run.setup.nodes.begin());
}

inline std::vector<trace::FiringId> firings_of(const trace::TracedRun& run,
                                               const std::string& name) {
  const trace::NodeId node = node_named(run, name);
  std::vector<trace::FiringId> firings;
  for (trace::FiringId firing = 0; firing < run.firings.size(); ++firing) {
    if (run.firings[firing].node == node && has_tag(run.firings[firing])) {
      firings.push_back(firing);
    }
  }
  return firings;
}

}  // namespace tagflow::testing
