#pragma once

#include <atomic>
#include <optional>

#include "checkpoints/saver.hpp"
#include "dataflow/firing/lifecycle.hpp"
#include "dataflow/firing/shortcuts.hpp"
#include "dataflow/matching/brakes.hpp"
#include "dataflow/matching/contexts.hpp"
#include "dataflow/matching/matcher.hpp"
#include "dataflow/routing/router.hpp"

namespace tagflow::detail {

/// What firing means for each kind of node, the heads of streams apart. Thread-safe.
///
/// A kernel that throws or is skipped still gives a token, with no value in it. So every join and
/// every serial node gets what it waits for, and a failed run ends the way any other does.
class Stepper {
 public:
  Stepper(const CallSetting& setting, Lifecycle& lifecycle, Matcher& matcher, Brakes& brakes,
          Router& router, Saver* saver)
      : setting_(setting),
        layout_(setting.layout),
        lifecycle_(lifecycle),
        matcher_(matcher),
        brakes_(brakes),
        router_(router),
        saver_(saver),
        contexts_(setting, matcher, router),
        shortcuts_(setting.layout) {}

  void fire(Instruction& instruction, FiringHost& host, Effects& effects);

  /// Lets the ages retire whose results the host program has pulled.
  void hear_host(Effects& effects);
  bool waits_for_host() const { return host_ages_retired_ < host_ages_consumed_; }

  /// How far the sink here that fired last has come.
  Age ages_consumed() const noexcept { return ages_consumed_.load(std::memory_order_relaxed); }

 private:
  void fire_concurrent(Instruction& instruction, FiringHost& host, Effects& effects);
  void race(Instruction& instruction, FiringHost& host, Effects& effects);
  bool is_too_much_for_one(const Instruction& instruction) const;
  void fire_serial(Instruction& instruction, FiringHost& host, Effects& effects);
  void report_consumed(NodeId sink, Age ages, std::size_t bytes, Effects& effects);

  /// Fires at `most` so many items. Returns those that it has left undone, if any, and cuts
  /// `instruction` to the others.
  std::optional<Instruction> apply(Instruction& instruction, std::size_t most, FiringHost& host,
                                   Effects& effects);
  void finish(Instruction& instruction, FiringHost& host, Effects& effects);

  const CallSetting& setting_;
  const Layout& layout_;
  Lifecycle& lifecycle_;
  Matcher& matcher_;
  Brakes& brakes_;
  Router& router_;
  /// Null unless the run is checkpointed.
  Saver* saver_;
  Contexts contexts_;
  Shortcuts shortcuts_;
  alignas(64) std::atomic<Age> ages_consumed_ = 0;

  // For a hosted sink, of which a graph has one at most. The node is known once it has fired.
  std::atomic<NodeId> host_sink_ = no_node;
  std::atomic<Age> host_ages_consumed_ = 0;
  std::atomic<Age> host_ages_retired_ = 0;
};

}  // namespace tagflow::detail
