#pragma once

#include <atomic>

#include "dataflow/kernel_caller.hpp"
#include "dataflow/matcher.hpp"
#include "dataflow/router.hpp"

namespace tagflow::detail {

/// What firing means for each kind of node, the heads of streams apart. Thread-safe.
///
/// A kernel that throws or is skipped still gives a token, with no value in it. So every join and
/// every serial node gets what it waits for, and a failed run ends the way any other does.
class Stepper {
 public:
  Stepper(const Layout& layout, KernelCaller& kernels, Matcher& matcher, Router& router)
      : layout_(layout), kernels_(kernels), matcher_(matcher), router_(router) {}

  void fire(Instruction instruction, FiringHost& host, Effects& effects);

  /// How far the sink here that fired last has come.
  Age ages_consumed() const noexcept { return ages_consumed_.load(std::memory_order_relaxed); }

 private:
  void fire_by_kind(Instruction& instruction, FiringHost& host, Effects& effects);
  void apply(Instruction& instruction, FiringHost& host, Effects& effects);
  void consume(Instruction& instruction, FiringHost& host, Effects& effects);
  void choose(Instruction& instruction, FiringHost& host, Effects& effects);
  void scatter(Instruction& instruction, FiringHost& host, Effects& effects);
  void release_parts(Position part, std::size_t first, std::size_t end, Effects& effects);
  void gather(Instruction& instruction, FiringHost& host, Effects& effects);
  void fold(Instruction& instruction, FiringHost& host, Effects& effects);
  void finish(NodeId serial, Age ages, FiringHost& host, Effects& effects);

  const Layout& layout_;
  KernelCaller& kernels_;
  Matcher& matcher_;
  Router& router_;
  std::atomic<Age> ages_consumed_ = 0;
};

}  // namespace tagflow::detail
