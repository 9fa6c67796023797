#pragma once

#include <string>
#include <string_view>

#include "trace/analysis/summary.hpp"
#include "trace/model/traced_run.hpp"
#include "trace/view/layout.hpp"

// The parts of the still, each as SVG elements.

namespace tagflow::trace {

struct StillArea {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;
};

/// `style` names the classes of the still's style sheet. `text` may hold any bytes.
std::string still_text(double x, double y, std::string_view style, std::string_view text);

std::string still_rectangle(const StillArea& area, std::string_view colour);

/// Tells a node's firings in the timeline from those of its neighbours. `no_node` stands for
/// the interpreter.
std::string_view colour_of_node(NodeId node);

/// Nodes are darker the more of the kernel time they take.
std::string still_graph(const TracedRun& run, const Summary& summary, const Layout& layout,
                        const StillArea& area);

/// A column of a lane shows the node that held its thread or its device's queue longest, and is as
/// tall as that was busy.
std::string still_timeline(const TracedRun& run, const Summary& summary, const StillArea& area);

}  // namespace tagflow::trace
