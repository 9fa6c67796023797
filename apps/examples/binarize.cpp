// A program that is not a chain: each frame goes to a histogram and, with the threshold that this
// gives, to a second scm. The frames are drawn here, and printed as text.

#include <tagflow/tagflow.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <numeric>
#include <ranges>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace {

/// A row holds one grey level, from 0 to 99, in each character.
using Row = std::string;
using Frame = std::vector<Row>;
using Histogram = std::array<int, 100>;

/// A bright square that moves over a background that grows brighter.
Frame draw(int time) {
  Frame frame(4, Row(8, static_cast<char>(10 + (20 * time))));
  for (Row& row : std::span(frame).subspan(1, 2)) {
    row.replace(static_cast<std::size_t>(time) * 2, 2, 2, static_cast<char>(30 + (20 * time)));
  }
  return frame;
}

std::vector<Row> rows_of(const Frame& frame, int /*parts*/) {
  return frame;
}

Histogram count_levels(const Row& row) {
  Histogram counts{};
  for (const char level : row) {
    ++counts.at(static_cast<std::size_t>(level));
  }
  return counts;
}

Histogram add_counts(const std::vector<Histogram>& parts) {
  Histogram total{};
  for (const Histogram& part : parts) {
    std::ranges::transform(total, part, total.begin(), std::plus());
  }
  return total;
}

int mean_level(const Histogram& counts) {
  const int sum = std::inner_product(counts.begin(), counts.end(), std::views::iota(0).begin(), 0);
  return sum / std::reduce(counts.begin(), counts.end());
}

std::vector<std::pair<Row, int>> rows_with_level(const std::tuple<Frame, int>& item,
                                                 int /*parts*/) {
  std::vector<std::pair<Row, int>> parts;
  for (const Row& row : std::get<Frame>(item)) {
    parts.emplace_back(row, std::get<int>(item));
  }
  return parts;
}

Row binarize(std::pair<Row, int> part) {
  for (char& level : part.first) {
    level = level > part.second ? '#' : '.';
  }
  return std::move(part.first);
}

void show(const Frame& frame) {
  for (const Row& row : frame) {
    std::puts(row.c_str());
  }
}

}  // namespace

int main(int argc, char** argv) {
  using namespace tagflow;
  return run_main(argc, argv, [](Runtime& runtime) {
    GraphBuilder graph;
    const auto frames = graph.add(from(std::views::iota(0, 3) | std::views::transform(draw)));
    const auto histograms = frames | scm(4, rows_of, count_levels, add_counts);
    const auto levels = histograms | mean_level;
    const auto results = zip(frames, levels) | scm(4, rows_with_level, binarize, std::identity());
    results | show;
    runtime.run(graph);
  });
}
