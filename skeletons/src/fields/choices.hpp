#pragma once

#include <tagflow/graph/sweep_task.hpp>
#include <tagflow/skeletons/fields/store.hpp>

#include <optional>

namespace tagflow::detail {

/// What the instances of a block have done with one store that they decide on. It takes their
/// choices a row at a time, and keeps only the runs.
class Choices {
 public:
  /// Rows lie along `side`.
  explicit Choices(std::size_t side) : side_(side) {}

  /// Room for a choice of each instance.
  Choice* begin_row(Coordinate instances);
  /// So many instances from `first` on have been called.
  void end_row(const Point& first, Coordinate called);

  Marks marks() const noexcept { return marks_; }
  /// The instances that have stored.
  const Boxes& storers() const noexcept { return storers_; }
  const std::optional<Point>& first_final() const noexcept { return first_final_; }

 private:
  void add_run(const Box& instances, Choice choice);

  std::size_t side_;
  PooledVector<Choice> row_;
  Marks marks_;
  Boxes storers_;
  std::optional<Point> first_final_;
};

}  // namespace tagflow::detail
