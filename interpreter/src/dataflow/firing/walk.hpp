#pragma once

#include <array>
#include <cstddef>

#include "dataflow/firing/shortcuts.hpp"
#include "dataflow/matching/contexts.hpp"

namespace tagflow::detail {

/// Fires a choice, a scatter or a gather, and follows its token depth first through the quick nodes
/// behind it, with no instruction for each. That is what makes a recursion or a loop cheap.
///
/// The other parts of a scatter are withheld meanwhile, and walked in turn. At a node that is slow
/// or needs matching, or once its time is up, the walk ends and lets go of all that it holds.
class Walk {
 public:
  /// `instruction` has one item, and is used up.
  Walk(Instruction& instruction, const CallSetting& setting, const Shortcuts& shortcuts,
       Contexts& contexts, Router& router, FiringHost& host, Effects& effects);
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;

  void run();

 private:
  using Hop = Shortcuts::Hop;

  /// The parts of one context, from the index `next` on.
  struct Withheld {
    Context* context = nullptr;
    std::size_t next = 0;
  };

  // Each returns the output at which the token then stands, or none if that is not at hand.
  Outlet fire(Hop hop);
  Outlet apply(NodeId node);
  Outlet choose(NodeId node);
  Outlet scatter(NodeId node);
  Outlet gather(NodeId node);
  Outlet take_withheld_part();

  /// Leaves the kernel's results in `outputs_`, or else returns false and makes the token a gap.
  bool call(Inputs inputs);
  /// Returns what to fire next, or no node at the walk's end.
  Hop go_on_from(Outlet outlet);
  Position& position() noexcept { return invocation_.position(); }
  bool can_afford(NodeId node);
  bool is_better_walked(const Context& context) const;
  /// Gives the token to its gather, and returns whether that now has all.
  bool hand_in();
  void let_go(Outlet outlet);

  const Timings& timings_;
  const Layout& layout_;
  const Shortcuts& shortcuts_;
  Contexts& contexts_;
  Router& router_;
  Effects& effects_;
  Clock::duration time_left_;
  Hop first_;
  /// It has the token's position.
  Invocation invocation_;

  /// The two change places, since a value is slow to move just after it has been written.
  std::array<Values, 2> buffers_;
  /// The token's value comes first in it.
  Values* token_ = &buffers_.front();
  Values* outputs_ = &buffers_.back();

  /// The innermost last.
  PooledVector<Withheld> withheld_;
  /// Whether other workers may be at work in those contexts.
  bool has_released_parts_ = false;
};

}  // namespace tagflow::detail
