#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "filters/compiling/counting.hpp"
#include "filters/compiling/segment.hpp"
#include "filters/running/fault.hpp"
#include "filters/running/running_filter.hpp"

namespace tagflow::detail::filters {

/// Fires the actors of one segment on tapes of its own. Not thread-safe.
///
/// An actor that throws fires no more, but the others go on. So what comes out before a failure,
/// and which failure it is that holds up the next item, do not depend on how the input was cut.
class Runner {
 public:
  /// It stands at the stream's start. `segment` must outlive it.
  Runner(const Segment& segment, Width width);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  const Segment& segment() const noexcept { return segment_; }

  /// For a stateless segment: forgets all, and goes on from the `positions` that
  /// `Geometry::starts_for` has given.
  void seek(const TapeCounts& positions);

  // By their numbers among the segment's.
  Tape& input(std::size_t number) { return tapes_[network_.inputs[number]]; }
  Tape& output(std::size_t number) { return tapes_[network_.outputs[number]]; }
  /// The position of the first item that has not been taken from an output.
  Count& taken(std::size_t number) { return taken_[number]; }
  /// Whether an actor of this segment reads that output too.
  bool is_read_within(std::size_t number) const {
    return !readers_[network_.outputs[number]].empty();
  }

  /// Fires until nothing can. `rank` is for faults.
  void fire_all(Supply supply, Rank rank);
  /// Drops the items that all their readers have passed.
  void tidy();
  /// Once nothing can fire: fails what could not be refused beforehand. That is a loop that has run
  /// dry, a receiver that is held back for good, or the reader of a tape that overflows.
  void check_flow(Supply supply, Rank rank);

  /// An input has had its last item.
  void break_input(std::size_t number, Fault fault);
  Fault input_fault(std::size_t number) const { return input_faults_[network_.inputs[number]]; }
  /// Once nothing can fire: what keeps an output from ever getting another item.
  Fault fault_at_output(std::size_t number) const;
  /// That of the first actor that has failed.
  Fault own_fault() const;

  // For a serial segment that `check_savable` has passed, once all outputs have been taken.
  std::uint64_t identity() const;
  void save(ParcelWriter& writer) const;
  void restore(ParcelReader& reader);

 private:
  struct Reader {
    ActorId actor = 0;
    const Flow* flow = nullptr;
  };

  bool fire(ActorId actor, Supply supply, Rank rank);
  void fail(ActorId actor, std::string reason, Rank rank);
  Count position_of(const Reader& reader) const;
  TapeId awaited_tape(ActorId actor) const;
  void check_loop(ActorRange loop, Rank rank);
  void check_receiver(ActorId receiver, Rank rank);
  void check_tape(TapeId tape, Rank rank);

  const Segment& segment_;
  const Network& network_;
  Writers writers_;
  Mail mail_;
  bool has_dynamic_rate_;
  /// Those with a dynamic rate, which could not be checked beforehand.
  std::vector<ActorRange> unchecked_loops_;

  // By tape.
  std::vector<Tape> tapes_;
  std::vector<std::vector<Reader>> readers_;
  /// Which of the segment's outputs it is, if any.
  std::vector<std::optional<std::size_t>> output_numbers_;
  std::vector<Fault> input_faults_;

  // By actor.
  std::vector<std::optional<RunningFilter>> filters_;
  std::vector<Progress> progress_;
  std::vector<Fault> faults_;
  bool has_any_fault_ = false;

  std::vector<Count> taken_;
};

}  // namespace tagflow::detail::filters
