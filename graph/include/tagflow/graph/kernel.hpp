#pragma once

#include <tagflow/graph/firing.hpp>
#include <tagflow/graph/value.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace tagflow::detail {

class ParcelReader;
class ParcelWriter;

using Inputs = std::span<Value>;
using Outputs = Values;

struct Workforce {
  /// `Firing::worker` stays below this.
  int threads = 1;
  int ranks = 1;
  /// The workers of all ranks.
  std::size_t hands = 1;
};

/// What a checkpoint can do about the state of a serial node's kernel.
enum class Persistence : std::uint8_t {
  /// It may have some, and cannot save that.
  unknown,
  /// It has no members, which says nothing of what it reads.
  empty,
  /// It is declared to have none.
  stateless,
  saved,
};

/// A node's code, with its types erased. It serves one run: on one rank, or in the simulator on
/// all. Whatever `open`, `fire` or `finish` throws fails that run.
class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  /// Called first, on every rank.
  virtual void prepare(const Workforce& /*workforce*/) {}

  /// Called once before a serial node's first firing, on the rank that owns it.
  virtual void open(Firing& /*firing*/) {}

  /// How many items an opened source expects to give.
  virtual std::optional<std::uint64_t> length() { return std::nullopt; }
  /// The time between the items of an opened source, if it has a rate of its own.
  virtual std::optional<std::chrono::duration<double>> period() { return std::nullopt; }

  /// For a hosted source, how many calls it can answer so far. For a hosted sink, the first age
  /// that must not retire yet. Any thread may ask.
  virtual Age host_mark() const { return 0; }

  /// Appends a value for each of the node's outputs, after those of the batch's earlier items.
  /// These differ:
  ///
  /// - A source appends none once it has ended.
  /// - A node that expands is fired again with no inputs, until it appends none.
  /// - A scatter appends its parts as one value, and then the initial total if its gather folds.
  /// - A gather's inputs are all the parts, or if it folds, the total and one part.
  /// - A choice appends a bool, and leaves its input as it is.
  ///
  /// Only a serial or exclusive node is never fired twice at once.
  virtual void fire(Inputs inputs, Outputs& outputs, Firing& firing) = 0;

  /// Called once on an opened serial node when its stream has ended, also after a failure. The
  /// firing's age is the stream's length.
  virtual void finish(Firing& /*firing*/) {}

  /// Whether it is the user's promise that the same inputs give the same results, and that to fire
  /// it once more does no harm.
  virtual bool is_pure() const { return false; }

  // For checkpoints. The last three are called on an opened kernel, between two items.

  virtual Persistence persistence() const { return Persistence::unknown; }
  /// A digest of what it reads. It is asked first, and a checkpoint with another is refused.
  virtual std::uint64_t identity() { return 0; }
  /// Is also called once before the first item, so that it can throw early.
  virtual void save(ParcelWriter& /*writer*/) {}
  /// Is called before the first item only.
  virtual void restore(ParcelReader& /*reader*/) {}
};

}  // namespace tagflow::detail
