#pragma once

#include <tagflow/graph/sweep_task.hpp>
#include <tagflow/skeletons/fields/detail/row.hpp>

#include <optional>
#include <string>

#include "fields/choices.hpp"
#include "fields/windows.hpp"

namespace tagflow::detail {

/// Turns what a block of instances puts through one store into pieces, or for a set into chunks.
class Harvester {
 public:
  Harvester(const SweepShape& sweep, const Access& store, const StoreForm& form, const Ages& ages,
            const Box& instances, Harvest& harvest);

  /// Whether one piece for all of `instances` would be mostly gaps.
  static bool is_wasteful(const Access& store, const Box& instances);

  /// Begins a row.
  StoreLane lane(const Point& first_instance, Coordinate instances);
  /// Throws Error if the extents are not those of the store.
  void take(Coordinate number, RawArray& stored);
  /// So many of its instances have returned.
  void end_row(Coordinate returned);

  struct Fault {
    Point instance;
    std::string reason;
  };

  /// Completes the harvest, unless a store cannot be made.
  std::optional<Fault> finish();

 private:
  enum class Kind : std::uint8_t { framed, open, set };

  Grid<const std::byte> grid_of(const RawArray& stored, Box& window) const;
  void take_open(const Box& window, RawArray& stored, const Point& instance);
  std::byte* frame_elements();
  std::optional<Fault> find_fault(const Boxes& storers) const;
  void add_framed_piece(const Boxes& storers);

  const SweepShape& sweep_;
  const Access& store_;
  const StoreForm& form_;
  Ages ages_;
  Box instances_;
  Harvest& harvest_;
  Kind kind_;
  /// Those that a stored Array starts with.
  Point extents_{1, 1, 1, 1};
  Choices choices_;
  Point row_{};

  /// Whether instances write into the frame themselves.
  bool is_direct_ = false;
  Box frame_{};
  WindowOffsets offsets_;
  Buffer elements_;
  std::byte* first_element_ = nullptr;
  /// What the row has added to a set.
  PooledVector<std::byte> added_;
};

}  // namespace tagflow::detail
