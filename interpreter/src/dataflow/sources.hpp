#pragma once

#include <atomic>
#include <cstddef>
#include <map>

#include "dataflow/advance.hpp"
#include "dataflow/kernel_caller.hpp"
#include "dataflow/router.hpp"
#include "dataflow/stream_head.hpp"

namespace tagflow::detail {

/// The sources that this rank owns, from their opening to their end tokens. Thread-safe.
class Sources {
 public:
  Sources(const Layout& layout, KernelCaller& kernels, Router& router, Ledger& ledger);

  /// Has every source opened, and then sends Ready.
  void open(Effects& effects);
  void begin(Effects& effects);
  void stop(Effects& effects);

  void on(Rank sender, const Credit& credit, Effects& effects);
  void on(Rank sender, const Consumed& consumed, Effects& effects);

  void fire(const Instruction& instruction, FiringHost& host, Effects& effects);

  Advance advance() const;

 private:
  void count_opened(Effects& effects);
  void take_turn(NodeId source, StreamHead::Turn turn, FiringHost& host, Effects& effects);
  void end_stream(NodeId source, Age ages, FiringHost& host, Effects& effects);

  const Layout& layout_;
  KernelCaller& kernels_;
  Router& router_;
  Ledger& ledger_;
  std::map<NodeId, StreamHead> heads_;
  std::atomic<std::size_t> unopened_;
};

}  // namespace tagflow::detail
