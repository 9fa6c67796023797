#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "dataflow/layout.hpp"
#include "dataflow/matching/context.hpp"

namespace tagflow::detail {

/// Where a token in a context goes next, for the outputs whose one consumer a walk can fire.
class Shortcuts {
 public:
  struct Hop {
    /// None if the token must go through the router.
    NodeId node = no_node;
    Action action = Action::steer;
    bool starts_round = false;
  };

  explicit Shortcuts(const Layout& layout);

  Hop from(Outlet outlet, const Context& context) const {
    if (context.debt || context.is_side) {
      // It may be the result of the loan or the side.
      return {};
    }
    const Fork& fork = forks_[outlet.node][outlet.output];
    return fork.recursive_scatter == context.scatter ? fork.returning : fork.usual;
  }

 private:
  /// Past a task farm's merge, a token either leaves it or returns from its recursion.
  struct Fork {
    Hop usual{};
    NodeId recursive_scatter = no_node;
    Hop returning{};
  };

  static Fork find_fork(const Layout& layout, Outlet outlet);

  /// By node and output. A walk meets no node with more outputs than a choice.
  std::vector<std::array<Fork, 2>> forks_;
};

}  // namespace tagflow::detail
