#pragma once

#include <tagflow/graph/firing.hpp>
#include <tagflow/skeletons/fields/detail/row.hpp>
#include <tagflow/skeletons/fields/terms.hpp>

#include <cstdint>

namespace tagflow::fields {

/// Which instance a kernel's body is called for: its optional last parameter, taken by value or as
/// a const reference. Valid only during that call.
class Instance {
 public:
  /// For the library's own use.
  Instance(const detail::Row& row, std::int64_t number) noexcept
      : task_(&row.task),
        firing_(&row.firing),
        ages_(row.ages),
        index_{index_in(row, 0, number), index_in(row, 1, number), index_in(row, 2, number),
               index_in(row, 3, number)} {}

  // Each is 0 for a variable that the kernel does not use.

  std::int64_t age(AgeVariable variable = variables::a) const { return ages_.at(variable.level); }
  std::int64_t index(IndexVariable variable) const { return index_.at(variable.number); }

  /// That of the whole batch. Its tag has the outer age alone.
  Firing& firing() const noexcept { return *firing_; }

  /// Ends a source after this age, as a final store does. Other kernels ignore it.
  void mark_last() const noexcept { task_->is_last = true; }

 private:
  static std::int64_t index_in(const detail::Row& row, std::size_t variable, std::int64_t number) {
    return row.first_index[variable] + (number * row.index_steps[variable]);
  }

  detail::SweepTask* task_;
  Firing* firing_;
  detail::Ages ages_;
  detail::Point index_;
};

}  // namespace tagflow::fields
