#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "bench/fields/benches.hpp"
#include "bench/fields/blur.hpp"

namespace tagflow::bench {
namespace {

/// Only the two ends test for an edge, so the compiler vectorises the rest.
void blur_row(const std::uint8_t* image, int y, std::uint8_t* __restrict result) {
  const auto row_at = [image](int row) {
    return image + (std::ptrdiff_t{std::clamp(row, 0, blur_rows - 1)} * blur_columns);
  };
  const std::array rows{row_at(y - 1), row_at(y), row_at(y + 1)};
  for (int x = 1; x < blur_columns - 1; ++x) {
    result[x] = blurred(
        [&](int row, int column) { return rows[static_cast<std::size_t>(row)][x + column - 1]; });
  }
  for (const int x : {0, blur_columns - 1}) {
    result[x] = blurred([&](int row, int column) {
      return rows[static_cast<std::size_t>(row)][std::clamp(x + column - 1, 0, blur_columns - 1)];
    });
  }
}

}  // namespace

void blur_with_openmp(const std::string& steps, const std::string& threads) {
  std::vector<std::uint8_t> image(std::size_t{blur_rows} * blur_columns);
  std::vector<std::uint8_t> next(image.size());
  draw_noise(image);
  const auto start = std::chrono::steady_clock::now();
  for (int left = std::stoi(steps); left > 0; --left) {
#pragma omp parallel for default(none) shared(image, next) num_threads(std::stoi(threads))
    for (int y = 0; y < blur_rows; ++y) {
      blur_row(image.data(), y, next.data() + (std::ptrdiff_t{y} * blur_columns));
    }
    std::swap(image, next);
  }
  report_blur(image, start);
}

}  // namespace tagflow::bench
