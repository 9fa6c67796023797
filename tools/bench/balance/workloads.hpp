#pragma once

// Programs of equal tasks. `task(Firing&)` does the work of one, in real or in virtual time, and
// each program counts its tasks into `done` on rank 0.

#include <tagflow/tagflow.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <random>
#include <ranges>
#include <vector>

namespace tagflow::bench {

using Task = std::function<void(Firing&)>;

/// A tree whose shape only dividing it reveals.
struct Tree {
  int leaves = 1;
  std::uint32_t seed = 1;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(leaves, seed);
  }
};

/// One branch gets from 2% to 50% of the leaves, and is as often the first as the second.
inline std::vector<Tree> divide_unevenly(const Tree& tree) {
  std::minstd_rand random(tree.seed);
  const auto draw = [&random] { return static_cast<std::uint32_t>(random()); };
  const auto percent = static_cast<std::int64_t>(2 + (draw() % 49));
  const int few = std::max(1, static_cast<int>(tree.leaves * percent / 100));
  const int first = draw() % 2 == 0 ? few : tree.leaves - few;
  return {{first, draw() ^ 0x5bd1e995U}, {tree.leaves - first, draw() ^ 0x1b873593U}};
}

template <class Item>
auto counting(const Task& task) {
  return [task](const Item& /*item*/, Firing& firing) {
    task(firing);
    return 1;
  };
}

inline auto farm_of(int tasks, const Task& task, int& done) {
  return pipeline(from(std::views::iota(0, tasks)), farm(counting<int>(task)),
                  fold(done, std::plus()));
}

/// One age holds all the tasks.
inline auto list_of(int tasks, const Task& task, int& done) {
  return pipeline(from(std::vector(1, std::vector<int>(static_cast<std::size_t>(tasks)))),
                  data_farm(counting<int>(task), 0, std::plus()), fold(done, std::plus()));
}

inline auto tree_of(int tasks, const Task& task, int& done) {
  const auto is_leaf = [](const Tree& tree) { return tree.leaves == 1; };
  const auto add = [](const std::vector<int>& counts) { return counts[0] + counts[1]; };
  return pipeline(from(std::vector{Tree{tasks}}),
                  task_farm(is_leaf, counting<Tree>(task), divide_unevenly, add),
                  fold(done, std::plus()));
}

/// Each item takes four tasks, in serial stages.
inline auto four_stages_of(int tasks, const Task& task, int& done) {
  const auto step = [task](int so_far, Firing& firing) {
    task(firing);
    return so_far + 1;
  };
  return pipeline(from(std::vector<int>(static_cast<std::size_t>(tasks / 4))), step, step, step,
                  step, fold(done, std::plus()));
}

}  // namespace tagflow::bench
