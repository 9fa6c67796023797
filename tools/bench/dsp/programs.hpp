#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "bench/dsp/plain_loops.hpp"
#include "dsp/graphs/graphs.hpp"

namespace tagflow::bench {

/// One computation in its two forms, and a maker of so many items of input for it.
template <class Item>
struct DspForms {
  filters::FilterGraph<Item, Item> graph;
  plain::Loop<Item> loop;
  std::function<std::vector<Item>(std::size_t)> make_input;
};

struct DspProgram {
  std::string name;
  std::string title;
  std::variant<DspForms<float>, DspForms<std::uint8_t>> forms;
  /// About how long a buffer is in a usual run.
  std::uint64_t usual_items = 0;
  /// How many times as fast as the loop one worker should be.
  double target = 0;
};

std::vector<DspProgram> dsp_programs();

}  // namespace tagflow::bench
