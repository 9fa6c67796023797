#pragma once

#include <boost/container/small_vector.hpp>
#include <tagflow/graph/kernel.hpp>
#include <tagflow/graph/sweep_task.hpp>
#include <tagflow/graph/value_type.hpp>

#include <cstddef>
#include <string_view>
#include <vector>

#include "dataflow/matching/context.hpp"
#include "dataflow/position.hpp"
#include "trace/firing_log.hpp"

namespace tagflow::detail {

/// What is known of one call of a kernel until it ends. It lies on the call's own stack, since the
/// thread fires others while it waits.
class TracedCall {
 public:
  TracedCall(FiringLog& log, NodeId node, const Position& position)
      : log_(log),
        firing_{
            .place = {node, position.age, position.context != nullptr ? position.context->maker : 0,
                      position.index},
            .fireable = log.fireable(),
            .start = log.start()} {}

  /// Before the call, which may move from them. A fold's total is given no size: it never crosses
  /// ranks, and to measure it as it grows could take longer than the fold.
  void note_inputs(const Node& node, Inputs inputs) {
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      const Value& token = inputs[input];
      // All of a gather's parts come through its one input.
      const ValueType& type = *node.inputs[node.kind == NodeKind::gather ? 0 : input].type;
      const std::size_t bytes = node.folds && input == 0 ? 0 : token_bytes(type, token);
      inputs_.push_back(
          {token.maker(), token.has_value() ? empty_value + bytes : content_of(token.gap())});
    }
  }

  /// The item that a sweep takes, and the newest of the pieces that each fetch reads.
  void note_inputs(const Node& node, const SweepTask& task);

  /// For a call with no inputs that all the same follows from the firing `cause`.
  void note_cause(Stamp cause) { inputs_.push_back({cause, empty_value}); }

  void label(std::string_view text);
  void note_recovery(std::string_view message);

  /// Returns the number to end it with.
  std::size_t begin_note(NoteKind kind, std::string_view text);
  void end_note(std::size_t number) noexcept;

  /// While it lives, the call waits.
  class Wait {
   public:
    /// `call` may be null.
    explicit Wait(TracedCall* call);
    Wait(const Wait&) = delete;
    Wait& operator=(const Wait&) = delete;
    ~Wait();

   private:
    TracedCall* call_;
    TraceTime start_ = 0;
    std::size_t note_ = 0;
  };

  Stamp end(CallOutcome outcome) {
    const Stamp stamp = log_.add(firing_, outcome, {inputs_.data(), inputs_.size()});
    for (const FiringNote& note : notes_) {
      log_.add(note);
    }
    return stamp;
  }

 private:
  static constexpr auto empty_value = static_cast<std::uint64_t>(InputContent::first_size);

  static std::uint64_t content_of(Gap gap);

  FiringLog& log_;
  LoggedFiring firing_;
  boost::container::small_vector<LoggedInput, 4> inputs_;
  std::vector<FiringNote> notes_;
};

CallOutcome outcome_of_skipping(Gap gap);

}  // namespace tagflow::detail
