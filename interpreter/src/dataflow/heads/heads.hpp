#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

#include "checkpoints/saver.hpp"
#include "dataflow/advance.hpp"
#include "dataflow/firing/lifecycle.hpp"
#include "dataflow/heads/stream_head.hpp"
#include "dataflow/routing/router.hpp"

namespace tagflow::detail {

/// Fires the nodes that start a stream on this rank, from their opening to their end tokens.
/// Thread-safe.
class Heads {
 public:
  /// `saver` is null unless the run is checkpointed.
  Heads(const CallSetting& setting, Lifecycle& lifecycle, Matcher& matcher, Router& router,
        Saver* saver);

  /// Has every source opened, and then sends Ready.
  void open_sources(Effects& effects);
  /// Those that are live wait for `start_sources`.
  void begin_sources(Effects& effects);
  void start_sources(Clock::time_point origin, Effects& effects);

  /// Stops the stream's head, if that is here.
  void stop(StreamId stream, Effects& effects);

  /// Stops whatever could go on for ever, in one group or in all.
  void cancel(std::optional<GroupId> group, Effects& effects);

  /// Takes news for a stream's window. A stream that nothing reads any more is stopped.
  template <class News>
  void on(Rank sender, const News& news, Effects& effects) {
    if (!head_of(news.stream)->on(sender, news, effects)) {
      stop(news.stream, effects);
    }
    emit_live(layout_.structure().streams[news.stream].head, effects);
  }

  void on(Rank sender, const Arrival& arrival, Effects& effects);
  void on(Rank sender, const Balance& balance, Effects& effects);
  void ring(Effects& effects);
  void hear_host(Effects& effects);
  bool is_any_waiting_for_outside() const;

  void fire(const Instruction& instruction, FiringHost& host, Effects& effects);

  /// Whether a head that is in a call has items from its earlier ones, which `rescue` sends on.
  bool has_items_to_rescue() const;
  void rescue(Effects& effects);

  Advance advance() const;

 private:
  /// How the calls of a turn have ended.
  enum class Yield : std::uint8_t { has_more, has_run_out, has_failed };

  StreamHead* head_of(StreamId stream) const;
  void open(NodeId node, FiringHost& host, Effects& effects);
  void count_opened(Effects& effects);
  void take_turn(NodeId node, StreamHead::Turn& turn, FiringHost& host, Effects& effects);
  Yield call_kernel(NodeId node, StreamHead::Turn& turn, Invocation& invocation) const;
  Yield pool(NodeId node, StreamHead::Turn& turn, Invocation& invocation) const;
  Yield generate(NodeId node, StreamHead::Turn& turn, Invocation& invocation) const;
  Yield renumber(NodeId node, StreamHead::Turn& turn, Invocation& invocation) const;
  void emit(NodeId node, Batch&& batch, Effects& effects);
  void emit_live(NodeId node, Effects& effects);
  void save_if_due(NodeId node, StreamHead::Turn& turn, FiringHost& host, Effects& effects);
  void end_stream(NodeId node, FiringHost& host, Effects& effects);

  const CallSetting& setting_;
  const Layout& layout_;
  Stops& stops_;
  Ledger& ledger_;
  Lifecycle& lifecycle_;
  Matcher& matcher_;
  Router& router_;
  Saver* saver_;
  std::vector<NodeId> heads_;
  std::vector<NodeId> sources_;
  std::atomic<std::size_t> unopened_;
};

}  // namespace tagflow::detail
