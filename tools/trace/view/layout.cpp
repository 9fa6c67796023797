#include "trace/view/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "trace/view/graphviz.hpp"
#include "trace/view/markup.hpp"

namespace tagflow::trace {
namespace {

constexpr double points_per_inch = 72;
constexpr std::size_t longest_caption = 24;

NodeBox box_of(const NodeRecord& node) {
  if (node.kind == NodeKind::array) {
    const std::string caption = shortened(node.name, longest_caption);
    return {.width = std::max(72.0, width_in_ems(caption) * caption_size),
            .height = 26,
            .caption = caption};
  }
  if (only_steers(node)) {
    return {.width = 72, .height = 26, .caption = std::string(to_string(node.kind))};
  }
  const std::string caption = shortened(node.name, longest_caption);
  const double width = std::max(124.0, (width_in_ems(caption) * caption_size) + 28);
  return {.width = width, .height = 68, .caption = caption};
}

void add_curves_of(const TracedRun& run, NodeId id, std::vector<EdgeCurve>& curves) {
  const NodeRecord& node = run.setup.nodes[id];
  for (std::uint32_t input = 0; input < node.inputs.size(); ++input) {
    const detail::InputRecord& record = node.inputs[input];
    curves.push_back({.from = record.producer, .to = id, .input = input, .goes_back = record.lags});
  }
  const detail::NodeLinks& links = run.structure.nodes[id];
  if (node.kind == NodeKind::retag || node.kind == NodeKind::recursion) {
    curves.push_back({.from = {.node = id}, .to = links.partner, .goes_back = true});
  }
  if (links.caller != detail::no_node) {
    curves.push_back({.from = {.node = id}, .to = links.caller, .goes_back = true});
  }
}

// Graphviz is told only numbers, so no name needs escaping.
std::string dot_text_of(const Layout& layout) {
  std::string text =
      "digraph { rankdir=LR; ranksep=0.95; nodesep=0.42;\n"
      "node [shape=box, fixedsize=true, label=\"\"]; edge [dir=none];\n";
  for (std::size_t id = 0; id < layout.boxes.size(); ++id) {
    const NodeBox& box = layout.boxes[id];
    text += fmt::format("{} [width={:.3f}, height={:.3f}];\n", id, box.width / points_per_inch,
                        box.height / points_per_inch);
  }
  for (std::size_t id = 0; id < layout.curves.size(); ++id) {
    const EdgeCurve& curve = layout.curves[id];
    text += fmt::format("{} -> {} [id={}, {}];\n", curve.from.node, curve.to, id,
                        curve.goes_back ? "constraint=false, weight=0" : "weight=4");
  }
  return text + "}\n";
}

/// Reads an attribute such as `27,18 54.5,18`.
std::vector<double> numbers_in(const Json& attribute) {
  std::string text = attribute.get<std::string>();
  std::ranges::replace(text, ',', ' ');
  std::istringstream stream(text);
  return {std::istream_iterator<double>(stream), std::istream_iterator<double>()};
}

std::string path_through(const std::vector<double>& coordinates, double height) {
  std::string path = "M";
  for (std::size_t place = 0; place + 1 < coordinates.size(); place += 2) {
    path += fmt::format("{} {:.1f},{:.1f}", place == 2 ? " C" : "", coordinates[place],
                        height - coordinates[place + 1]);
  }
  return path;
}

void take_positions(const Json& answer, Layout& layout) {
  const std::vector<double> bounds = numbers_in(answer.at("bb"));
  layout.width = bounds.at(2);
  layout.height = bounds.at(3);
  for (const Json& node : answer.value("objects", Json::array())) {
    const std::vector<double> centre = numbers_in(node.at("pos"));
    NodeBox& box = layout.boxes.at(std::stoul(node.at("name").get<std::string>()));
    box.x = centre.at(0);
    box.y = layout.height - centre.at(1);
  }
  for (const Json& edge : answer.value("edges", Json::array())) {
    EdgeCurve& curve = layout.curves.at(std::stoul(edge.at("id").get<std::string>()));
    curve.path = path_through(numbers_in(edge.at("pos")), layout.height);
  }
}

}  // namespace

Layout lay_out(const TracedRun& run) {
  Layout layout;
  for (NodeId id = 0; id < run.setup.nodes.size(); ++id) {
    layout.boxes.push_back(box_of(run.setup.nodes[id]));
    add_curves_of(run, id, layout.curves);
  }
  take_positions(run_dot(dot_text_of(layout)), layout);
  return layout;
}

}  // namespace tagflow::trace
