#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// The size of the font for which a box is wide enough.
inline constexpr double caption_size = 15;

struct NodeBox {
  /// Its centre.
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
  /// The node's name, shortened.
  std::string caption{};
};

struct EdgeCurve {
  detail::Outlet from{};
  NodeId to = 0;
  /// None for the way into a loop's next round, or into a recursion and out of it.
  std::optional<std::uint32_t> input{};
  /// Whether it runs against the flow.
  bool goes_back = false;
  /// As in SVG: one move, and then cubic curves.
  std::string path{};
};

/// A graph drawn from left to right. `y` grows downwards from 0.
struct Layout {
  double width = 0;
  double height = 0;
  /// By NodeId.
  std::vector<NodeBox> boxes{};
  std::vector<EdgeCurve> curves{};
};

/// Throws Error if Graphviz is missing or fails.
Layout lay_out(const TracedRun& run);

}  // namespace tagflow::trace
