#pragma once

// The predictor works on the patch of pixels that come before the one to be predicted, X. It learns
// from the candidates, c, and the others are those candidates' neighbours.
//
//     . . . . . . . .
//     . . . . . . . .
//     . . c c c c c .
//     . . c c c c c .
//     . . c c X
//
// A place is a number of pixels from the patch's start, row by row.

#include <array>
#include <cstddef>

namespace tagflow::dsp::patch {

inline constexpr std::size_t width = 8;
inline constexpr std::size_t rows_above = 4;
inline constexpr std::size_t columns_to_the_left = 4;

/// The place of X, and so the number of pixels in a patch.
inline constexpr std::size_t size = (rows_above * width) + columns_to_the_left;

// How many places before a pixel its neighbours are.
inline constexpr std::size_t west = 1;
inline constexpr std::size_t north = width;
inline constexpr std::size_t north_west = north + west;
inline constexpr std::size_t north_east = north - west;

/// The neighbours by which two pixels are compared.
inline constexpr std::array context{west, north, north_west, north_east};

/// Their places, the closest to X first.
inline constexpr std::array candidates{size - west,
                                       size - north,
                                       size - north_west,
                                       size - north_east,
                                       size - (2 * west),
                                       size - (2 * north),
                                       size - north_west - west,
                                       size - north_east + west,
                                       size - north_west - north,
                                       size - north_east - north,
                                       size - (2 * north_west),
                                       size - (2 * north_east)};

}  // namespace tagflow::dsp::patch
