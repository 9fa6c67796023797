#pragma once

// Where the compiled part of a sweep meets the typed one. The first finds the elements, and hands
// the second one row of instances at a time.

#include <tagflow/graph/firing.hpp>
#include <tagflow/graph/sweep_task.hpp>
#include <tagflow/skeletons/fields/detail/raw_array.hpp>
#include <tagflow/skeletons/fields/store.hpp>

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace tagflow::detail {

class Harvester;

/// Distances are in elements, and Points are by the dimensions of the array.
struct FetchLane {
  /// Where the window of the row's first instance begins.
  const std::byte* first = nullptr;
  /// From one instance's window to the next.
  Coordinate step = 0;
  Point extents{};
  Point strides{};
};

struct StoreLane {
  /// For a store of one element, or of Arrays that each fill one stretch of memory.
  std::byte* first = nullptr;
  Coordinate step = 0;
  /// One for each instance, if they decide on the store.
  Choice* choices = nullptr;
  /// For a store of an Array: the extents that it starts with, and where it goes.
  Point extents{};
  Harvester* harvester = nullptr;
};

/// Instances that differ in their innermost index alone.
struct Row {
  SweepTask& task;
  Firing& firing;
  std::span<const FetchLane> fetches{};
  std::span<const StoreLane> stores{};
  /// The task's, which a loop can keep at hand.
  Ages ages{};
  Coordinate instances = 1;
  /// Whether every lane that has subscripts steps by one element.
  bool is_dense = false;
  /// By IndexVariable.
  Point first_index{};
  Point index_steps{};
  /// If the body throws, the instance that it was called for.
  Coordinate failed = 0;
};

/// Takes what the row's `instance` has stored.
void harvest(Harvester& harvester, Coordinate instance, RawArray& stored);

/// What the compiled part must know of a store, beyond its Access.
struct StoreForm {
  /// By the dimensions of the array: whether the stored value has it too.
  std::array<bool, most_dimensions> is_kept{};
  bool has_choice = false;
};

/// A kernel as its program has declared it.
struct SweepProgram {
  std::shared_ptr<const SweepShape> shape{};
  std::vector<StoreForm> stores{};
  /// By the dimensions of its instances: which IndexVariable that is.
  std::array<std::size_t, most_dimensions> variables{};
};

/// Calls `run_row` for all the task's instances, and fills in its results.
void run_sweep(const SweepProgram& program, SweepTask& task, Firing& firing,
               const std::function<void(Row&)>& run_row);

}  // namespace tagflow::detail
