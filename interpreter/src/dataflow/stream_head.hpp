#pragma once

#include <cstdint>
#include <mutex>
#include <optional>

#include "dataflow/effects.hpp"
#include "dataflow/lanes.hpp"
#include "protocol/window.hpp"

namespace tagflow::detail {

/// Paces a node that starts a stream: one call at a time, and only with credit and with its inputs,
/// if it has any. Each function adds the node's next instruction to `effects`, if that has become
/// fireable. Thread-safe.
///
/// A call that waits in a pool cannot be made more urgent, so a second instruction may be issued
/// for it. `claim` sorts that out.
class StreamHead {
 public:
  struct Turn {
    /// `fire` to call the kernel, or `finish` if the stream ends here.
    Step step = Step::fire;
    /// The age that it may open.
    Age age = 0;
    /// Where the kernel fires: at its input, or for a source at that age.
    Position position{};
    /// Empty while one input is being expanded further.
    Inputs inputs{};
  };

  struct Status {
    Age retired = 0;
    std::optional<std::uint64_t> length;
  };

  StreamHead(NodeId node, const Layout& layout);

  void expect(std::optional<std::uint64_t> length);
  void begin(Effects& effects);
  void stop(Effects& effects);

  void offer(std::uint32_t input, const Position& position, Value value, Effects& effects);
  void offer_end(std::uint32_t input, Age ages, Effects& effects);

  /// Takes news for the window. Returns whether the stream is still read.
  template <class News>
  bool on(Rank sender, const News& news, Effects& effects) {
    const std::scoped_lock lock(mutex_);
    window_.on(sender, news);
    advance(effects);
    return window_.is_read();
  }

  /// What an instruction of this node should do; nothing if another has done it already.
  /// The node is then taken until one of the next three is called.
  std::optional<Turn> claim(const Instruction& instruction);

  /// Opens the claimed age, with a token of `bytes`, and returns its home.
  Rank publish(std::uint64_t bytes, Effects& effects);

  /// The input gave no item, or no more.
  void pass(Effects& effects);

  /// The stream has ended. Whatever the inputs still bring is dropped.
  void close(Effects& effects);

  /// Opens the claimed age as the stream's last, for a discarded token.
  Rank publish_last();

  Status status() const;
  std::optional<Wait> wait() const;

 private:
  enum class State : std::uint8_t { taken, free, draining, drained };

  bool has_input() const { return expanding_ || lanes_.have_next(); }
  bool is_at_end() const { return stopped_ || (!expanding_ && lanes_.have_ended()); }
  bool has_turn() const;
  bool& is_issued(Urgency urgency);
  void advance(Effects& effects);
  void drain(Effects& effects);
  void report_consumed(Effects& effects);

  mutable std::mutex mutex_;
  NodeId node_;
  const Layout& layout_;
  Window window_;
  Lanes lanes_;
  std::optional<std::uint64_t> length_;
  State state_ = State::taken;
  bool stopped_ = false;
  bool expanding_ = false;
  Position input_position_;
  std::uint64_t input_bytes_ = 0;
  bool issued_first_ = false;
  bool issued_last_ = false;
};

}  // namespace tagflow::detail
