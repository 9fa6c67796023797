#include <tagflow/tagflow.hpp>

#include <cmath>
#include <map>
#include <random>
#include <stdexcept>

#include "bench/balance/workloads.hpp"
#include "bench/overhead/programs.hpp"
#include "bench/trace/benches.hpp"
#include "bench/work.hpp"

namespace tagflow::bench {
namespace {

/// About a millisecond. It is fixed, so that every process does the same work.
constexpr std::uint64_t usual_rounds = 600'000;

/// A lopsided tree, whose leaves take from a tenth of the usual time to ten times as long.
void run_tree(Runtime& runtime, int leaves) {
  const auto is_leaf = [](const Tree& tree) { return tree.leaves == 1; };
  const auto solve = [](const Tree& leaf) {
    const double exponent = (static_cast<double>(leaf.seed % 1001) / 500) - 1;
    spin(static_cast<std::uint64_t>(std::pow(10, exponent) * usual_rounds / 2));
    return 1;
  };
  const auto add = [](const std::vector<int>& counts) { return counts[0] + counts[1]; };
  if (call(runtime, task_farm(is_leaf, solve, divide_unevenly, add), Tree{leaves}) != leaves) {
    throw std::runtime_error("the tree has lost leaves");
  }
}

/// Each frame is prepared, worked on in six unequal parts of 50 kB, and then tracked.
void run_parts(Runtime& runtime, int frames) {
  using Part = std::vector<int>;
  const auto spinning = [](auto item) {
    spin(usual_rounds);
    return item;
  };
  const auto split = [](Number /*frame*/, int /*parts*/) {
    std::vector<Part> parts;
    for (const int weight : {7, 2, 5, 3, 4, 1}) {
      parts.emplace_back(12'500, weight);
    }
    return parts;
  };
  const auto compute = [](const Part& part) {
    spin(static_cast<std::uint64_t>(part.front()) * usual_rounds);
    return part;
  };
  const auto merge = [](const std::vector<Part>& parts) { return Number{parts.size()}; };
  Number checksum = 0;
  runtime.run(pipeline(numbers_below(static_cast<Number>(frames)),
                       stage("prepare", [=](Number frame) { return spinning(frame); }),
                       scm(6, split, stage("compute", compute), merge),
                       stage("track", [=](Number count) { return spinning(count); }),
                       sum_in_order(checksum)));
}

void run_three_nodes(Runtime& runtime, int firings) {
  Number checksum = 0;
  runtime.run(pipeline(numbers_below(static_cast<Number>(firings / 3)),
                       farm([](Number item) { return work(item, 1); }), sum_in_order(checksum)));
}

}  // namespace

void run_subject(const std::string& name, const std::string& size) {
  const std::map<std::string, void (*)(Runtime&, int)> subjects{
      {"parts", run_parts}, {"stream", run_three_nodes}, {"tree", run_tree}};
  Runtime runtime;
  subjects.at(name)(runtime, std::stoi(size));
}

}  // namespace tagflow::bench
