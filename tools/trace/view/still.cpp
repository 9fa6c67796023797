#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <ostream>
#include <sstream>
#include <utility>

#include "trace/view/markup.hpp"
#include "trace/view/still_parts.hpp"
#include "trace/view/view.hpp"

namespace tagflow::trace {
namespace {

constexpr double slide_margin = 60;
constexpr double slide_inner_width = 1480;

constexpr std::string_view slide_opening = R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1600 900" fill="#1b2333" font-size="16"
     font-family="Inter, Helvetica, Arial, sans-serif">
<style>
.title { font-size: 34px; font-weight: bold }
.finding { font-size: 22px }
.advice { font-size: 18px }
.caption { font-size: 15px; font-weight: bold }
.small { font-size: 11.5px }
.faint { fill: #5d6880 }
.inverse { fill: #ffffff }
.alarm { fill: #c1272d }
.centred { text-anchor: middle }
.right { text-anchor: end }
</style>
<rect width="1600" height="900" fill="#ffffff"/>
)";

/// Writes `text` in lines below `y`, and moves `y` to the last of them.
std::string still_paragraph(std::string_view text, std::string_view style, double size, double& y) {
  std::string elements;
  std::string line;
  const auto end_line = [&] {
    y += size * 1.4;
    elements += still_text(slide_margin, y, style, line);
    line.clear();
  };
  std::istringstream words(shortened(text, 260));
  for (std::string word; words >> word;) {
    if (!line.empty() && width_in_ems(line + word) * size > slide_inner_width * 1.1) {
      end_line();
    }
    line += line.empty() ? word : " " + word;
  }
  if (!line.empty()) {
    end_line();
  }
  return elements;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string still_figures(const TracedRun& run, const Summary& summary) {
  std::size_t workers = 0;
  for (const detail::RankRecord& rank : run.setup.ranks) {
    workers += static_cast<std::size_t>(rank.workers);
  }
  const std::string latency =
      fmt::format(" · latency p50 {}, p99 {}", spell_time(summary.latency.p50),
                  spell_time(summary.latency.p99));
  return fmt::format("{} · {} · {}, {} busy{}", spell_time(run.end - run.start),
                     counted(run.setup.ranks.size(), "rank"), counted(workers, "worker"),
                     spell_share(use_of_workers(summary.load, run)),
                     summary.passages.empty() ? "" : latency);
}

/// Names the interpreter and the nodes with the most kernel time, as many as fit in one line.
std::string still_legend(const Load& load, const Layout& layout, double y) {
  std::vector<NodeId> nodes(load.nodes.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::ranges::sort(nodes, {},
                    [&](NodeId node) { return std::pair(-load.nodes[node].kernel, node); });
  std::string elements =
      still_rectangle({slide_margin, y - 13, 14, 14}, colour_of_node(detail::no_node)) +
      still_text(slide_margin + 20, y, "faint", "interpreter");
  double x = slide_margin + 130;
  for (const NodeId node : nodes) {
    const std::string& caption = layout.boxes[node].caption;
    const double width = (width_in_ems(caption) * 16) + 44;
    if (load.nodes[node].kernel == 0 || x + width > slide_margin + slide_inner_width) {
      break;
    }
    elements += still_rectangle({x, y - 13, 14, 14}, colour_of_node(node));
    elements += still_text(x + 20, y, "faint", caption);
    x += width;
  }
  return elements;
}

}  // namespace

std::string still_text(double x, double y, std::string_view style, std::string_view text) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" class=\"{}\">{}</text>\n", x, y, style,
                     xml_text(text));
}

std::string still_rectangle(const StillArea& area, std::string_view colour) {
  return fmt::format(
      "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" fill=\"{}\"/>\n",
      area.left, area.top, area.width, area.height, colour);
}

std::string_view colour_of_node(NodeId node) {
  constexpr std::array colours{"#3f7fd9", "#e6a417", "#1fa588", "#d9578c", "#8465d6",
                               "#7fae2e", "#e0703a", "#2aa9c9", "#a5714e"};
  return node == detail::no_node ? "#b5bccb" : colours.at(node % colours.size());
}

void write_still(const TracedRun& run, const Summary& summary, std::ostream& still) {
  const Layout layout = lay_out(run);
  double y = 76;
  still << slide_opening << still_text(slide_margin, y, "title", shortened(run.setup.program, 36))
        << still_text(slide_margin + slide_inner_width, y, "advice faint right",
                      still_figures(run, summary));
  y += 16;
  const std::string error = run.ending ? run.ending->error : "The trace ends before the run does.";
  still << still_paragraph(error, "advice alarm", 18, y);
  still << still_paragraph(summary.bottleneck.finding, "finding", 22, y);
  still << still_paragraph(summary.bottleneck.advice, "advice faint", 18, y);
  still << still_graph(run, summary, layout, {slide_margin, y + 36, slide_inner_width, 470 - y})
        << still_timeline(run, summary, {slide_margin, 540, slide_inner_width, 260})
        << still_legend(summary.load, layout, 866) << "</svg>\n";
}

}  // namespace tagflow::trace
