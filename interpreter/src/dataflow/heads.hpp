#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

#include "dataflow/advance.hpp"
#include "dataflow/kernel_caller.hpp"
#include "dataflow/router.hpp"
#include "dataflow/stream_head.hpp"

namespace tagflow::detail {

/// Fires the nodes that start a stream on this rank, from their opening to their end tokens.
/// Thread-safe.
class Heads {
 public:
  Heads(const Layout& layout, Stops& stops, Ledger& ledger, KernelCaller& kernels, Matcher& matcher,
        Router& router);

  /// Has every source opened, and then sends Ready.
  void open_sources(Effects& effects);
  void begin_sources(Effects& effects);

  /// Stops the stream's head, if that is here.
  void stop(StreamId stream, Effects& effects);

  /// Stops whatever could go on for ever.
  void cancel(Effects& effects);

  /// Takes news for a stream's window. A stream that nothing reads any more is stopped.
  template <class News>
  void on(Rank sender, const News& news, Effects& effects) {
    if (!head_of(news.stream)->on(sender, news, effects)) {
      stop(news.stream, effects);
    }
  }

  void fire(const Instruction& instruction, FiringHost& host, Effects& effects);

  Advance advance() const;

 private:
  StreamHead* head_of(StreamId stream) const;
  void open(NodeId node, FiringHost& host, Effects& effects);
  void count_opened(Effects& effects);
  void take_turn(NodeId node, const StreamHead::Turn& turn, FiringHost& host, Effects& effects);
  void break_stream(NodeId node, Age age, FiringHost& host, Effects& effects);
  void end_stream(NodeId node, Age ages, FiringHost& host, Effects& effects);

  const Layout& layout_;
  Stops& stops_;
  Ledger& ledger_;
  KernelCaller& kernels_;
  Matcher& matcher_;
  Router& router_;
  std::vector<NodeId> sources_;
  std::atomic<std::size_t> unopened_;
};

}  // namespace tagflow::detail
