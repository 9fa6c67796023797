#include "mjpeg/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

namespace tagflow::mjpeg {
namespace {

std::string describe_shares(const std::vector<std::uint64_t>& encoded) {
  const std::uint64_t total = std::reduce(encoded.begin(), encoded.end());
  if (encoded.size() == 1 || total == 0) {
    return "";
  }
  const auto percent = [total](std::uint64_t count) {
    return 100.0 * static_cast<double>(count) / static_cast<double>(total);
  };
  const auto [least, most] = std::ranges::minmax(encoded);
  return fmt::format("; each of {} ranks encoded {:.0f}% to {:.0f}%", encoded.size(),
                     percent(least), percent(most));
}

}  // namespace

void print_summary(const Report& report, std::uint64_t bytes) {
  const std::uint64_t frames = report.live.empty() ? report.ages : report.live.front().delivered;
  const double seconds = report.elapsed.count();
  std::cerr << fmt::format("tagflow-mjpeg: {} frame{} in {:.2f} s, {:.1f} frames/s, {} bytes{}\n",
                           frames, frames == 1 ? "" : "s", seconds,
                           static_cast<double>(frames) / seconds, bytes,
                           describe_shares(firings(report, "encode")));
}

}  // namespace tagflow::mjpeg
