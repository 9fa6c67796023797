#include "runtime/progress_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tagflow::detail {
namespace {

/// The total, if it can still be believed: a source's length is only what it expects.
std::uint64_t credible_total(const Advance& advance) {
  const std::uint64_t total = advance.total.value_or(0);
  return total >= advance.done ? total : 0;
}

double share_done(const Advance& advance) {
  return static_cast<double>(advance.done) / static_cast<double>(credible_total(advance));
}

std::string describe_time(double seconds) {
  constexpr double longest = 9999.0 * 3600;
  const long whole = std::lround(std::min(seconds, longest));
  if (whole < 3600) {
    return fmt::format("{}:{:02}", whole / 60, whole % 60);
  }
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

std::string describe_progress(const Advance& advance, Seconds elapsed) {
  const double rate = static_cast<double>(advance.done) / std::max(elapsed.count(), 1e-9);
  const std::string speed = fmt::format("{:.{}f}/s", rate, rate < 10 ? 2 : 0);
  const std::uint64_t total = credible_total(advance);
  if (total == 0) {
    return fmt::format("{}, {}", advance.done, speed);
  }
  std::string text = fmt::format("{}/{} ({}%), {}", advance.done, total,
                                 std::floor((100 * share_done(advance)) + 1e-9), speed);
  if (advance.done > 0 && advance.done < total) {
    text +=
        fmt::format(", {} left", describe_time(static_cast<double>(total - advance.done) / rate));
  }
  return text;
}

std::string draw_progress(const Advance& advance, Seconds elapsed) {
  constexpr std::size_t width = 20;
  if (credible_total(advance) == 0) {
    return describe_progress(advance, elapsed);
  }
  const std::string filled(static_cast<std::size_t>(share_done(advance) * width), '#');
  return fmt::format("[{:-<{}}] {}", filled, width, describe_progress(advance, elapsed));
}

}  // namespace tagflow::detail
