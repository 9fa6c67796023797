#pragma once

#include <cstdint>
#include <mutex>
#include <optional>

#include "dataflow/instruction.hpp"
#include "protocol/window.hpp"

namespace tagflow::detail {

/// Paces one source by its window: one call at a time, and only with credit. Each function that
/// returns an instruction returns the source's next one, if that has become fireable. Thread-safe.
///
/// A call that waits in a pool cannot be made more urgent, so a second instruction may be issued
/// for it. `claim` sorts that out.
class StreamHead {
 public:
  struct Turn {
    /// `fire` to call the source, or `finish` if it has been stopped.
    Step step = Step::fire;
    Age age = 0;
  };

  struct Published {
    Rank home = 0;
    std::optional<Instruction> next;
  };

  struct Status {
    Age retired = 0;
    std::optional<std::uint64_t> length;
  };

  StreamHead(NodeId source, WindowShape shape) : source_(source), window_(std::move(shape)) {}

  void expect(std::optional<std::uint64_t> length);
  std::optional<Instruction> begin();
  std::optional<Instruction> stop();

  /// Takes a Credit or a Consumed.
  template <class News>
  std::optional<Instruction> on(Rank sender, const News& news) {
    const std::scoped_lock lock(mutex_);
    window_.on(sender, news);
    return next_instruction();
  }

  /// What an instruction of this source should do; nothing if another has done it already.
  /// The source is then taken until `publish`, and for good without it.
  std::optional<Turn> claim(const Instruction& instruction);

  /// Opens the claimed age, with a token of `bytes`.
  Published publish(std::uint64_t bytes);

  Status status() const;

 private:
  bool has_turn() const { return !taken_ && (stopped_ || window_.has_credit()); }
  bool& is_issued(Urgency urgency);
  std::optional<Instruction> next_instruction();

  mutable std::mutex mutex_;
  NodeId source_;
  Window window_;
  std::optional<std::uint64_t> length_;
  bool taken_ = true;
  bool stopped_ = false;
  bool issued_first_ = false;
  bool issued_last_ = false;
};

}  // namespace tagflow::detail
