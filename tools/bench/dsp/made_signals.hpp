#pragma once

// Inputs for the filter graphs. Each is the same in every run.

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tagflow::bench {

/// Whole numbers, evenly spread from 0 to 255.
std::vector<float> make_levels(std::size_t count);

/// Evenly spread from -1 to 1.
std::vector<float> make_hiss(std::size_t count);

/// A carrier of amplitude 1 whose frequency follows a tone, of one cycle in 5,000 samples.
std::vector<float> make_broadcast(std::size_t count);

/// Rows of shaded tiles, with sharp edges and a little grain.
std::vector<std::uint8_t> make_plane(std::size_t width, std::size_t pixels);

}  // namespace tagflow::bench
