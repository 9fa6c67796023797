#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "trace/reports/text.hpp"
#include "trace/view/still_parts.hpp"

namespace tagflow::trace {
namespace {

constexpr std::string_view arrowhead =
    R"(<marker id="head" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="6" markerHeight="6"
        orient="auto"><path d="M 0,1 L 10,5 L 0,9 z" fill="#7d879c"/></marker>
)";

/// From cream for 0 to a deep red for 1.
std::string heat_colour(double share) {
  const auto between = [&](double cold, double hot) {
    return std::lround(std::lerp(cold, hot, share));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", between(255, 200), between(248, 55), between(235, 25));
}

std::string still_edge(const EdgeCurve& curve) {
  return fmt::format(
      "<path d=\"{}\" fill=\"none\" stroke=\"#7d879c\" stroke-width=\"1.5\" "
      "stroke-dasharray=\"{}\" marker-end=\"url(#head)\"/>\n",
      curve.path, curve.goes_back ? "5 4" : "none");
}

std::string still_box(const NodeBox& box, std::string_view colour) {
  return fmt::format(
      "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" rx=\"10\" fill=\"{}\" "
      "stroke=\"#b5bccb\"/>\n",
      box.x - (box.width / 2), box.y - (box.height / 2), box.width, box.height, colour);
}

std::string still_node(const NodeBox& box, const NodeLoad& load, Time all_kernels) {
  const double share =
      std::clamp(seconds(load.kernel) / seconds(std::max<Time>(all_kernels, 1)), 0.0, 1.0);
  const std::string ink = share > 0.65 ? " centred inverse" : " centred";
  return still_box(box, heat_colour(share)) +
         still_text(box.x, box.y - 9, "caption" + ink, box.caption) +
         still_text(box.x, box.y + 8, "small" + ink, spell_share(share) + " of kernel time") +
         still_text(box.x, box.y + 23, "small" + ink,
                    fmt::format("{} in {} calls", spell_time(load.kernel), load.count));
}

std::string still_nodes(const TracedRun& run, const Summary& summary, const Layout& layout) {
  Time all_kernels = 0;
  for (const NodeLoad& load : summary.load.nodes) {
    all_kernels += load.kernel;
  }
  std::string elements;
  for (NodeId id = 0; id < layout.boxes.size(); ++id) {
    const NodeBox& box = layout.boxes[id];
    if (only_steers(run.setup.nodes[id])) {
      elements += still_box(box, "#f1f3f7");
      elements += still_text(box.x, box.y + 4, "small faint centred", box.caption);
    } else {
      elements += still_node(box, summary.load.nodes[id], all_kernels);
    }
    if (summary.bottleneck.node == id) {
      elements +=
          still_text(box.x, box.y - (box.height / 2) - 7, "small alarm centred", "bottleneck");
    }
  }
  return elements;
}

}  // namespace

std::string still_graph(const TracedRun& run, const Summary& summary, const Layout& layout,
                        const StillArea& area) {
  const double scale = std::min({area.width / layout.width, area.height / layout.height, 1.8});
  std::string elements(arrowhead);
  elements += fmt::format("<g transform=\"translate({:.1f} {:.1f}) scale({:.4f})\">\n",
                          area.left + ((area.width - (layout.width * scale)) / 2),
                          area.top + ((area.height - (layout.height * scale)) / 2), scale);
  for (const EdgeCurve& curve : layout.curves) {
    elements += still_edge(curve);
  }
  return elements + still_nodes(run, summary, layout) + "</g>\n";
}

}  // namespace tagflow::trace
