#pragma once

#include <tagflow/filters.hpp>

#include <cstdint>
#include <functional>

#include "dsp/arguments.hpp"

namespace tagflow::dsp {

/// Makes the graph for a plane of this width. It gives a byte for each byte, in raster order.
using PlaneFilters = std::function<filters::FilterGraph<std::uint8_t, std::uint8_t>(int width)>;

/// Runs a graph on each plane of the input picture, all at once, and writes the results without
/// loss as a picture of the same format. Throws UsageError if the files' names do not suit.
void run_on_planes(Runtime& runtime, const Arguments& arguments, const PlaneFilters& make_filters);

}  // namespace tagflow::dsp
