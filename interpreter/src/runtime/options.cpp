#include <tagflow/interpreter/options.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <utility>

#include "clock.hpp"

namespace tagflow {

std::optional<Progress> progress_named(std::string_view name) {
  if (name == "off" || name == "0") {
    return Progress::off;
  }
  if (name == "auto" || name == "1") {
    return Progress::automatic;
  }
  if (name == "bar") {
    return Progress::bar;
  }
  if (name == "lines") {
    return Progress::lines;
  }
  return std::nullopt;
}

std::optional<std::chrono::duration<double>> parse_duration(std::string_view text) {
  using Unit = std::pair<std::string_view, double>;
  constexpr std::array units{Unit{"d", 86400}, Unit{"h", 3600}, Unit{"ms", 1e-3},
                             Unit{"m", 60},    Unit{"s", 1},    Unit{"us", 1e-6}};
  double seconds = 0;
  while (!text.empty()) {
    double number = 0;
    const char* end = std::to_address(text.end());
    const auto [rest, failure] =
        std::from_chars(std::to_address(text.begin()), end, number, std::chars_format::fixed);
    text = {rest, end};
    const auto* unit = std::ranges::find_if(
        units, [text](const Unit& one) { return text.starts_with(one.first); });
    if (failure != std::errc() || number < 0 || unit == units.end()) {
      return std::nullopt;
    }
    seconds += number * unit->second;
    text.remove_prefix(unit->first.size());
  }
  const std::chrono::duration<double> time(seconds);
  return detail::is_sensible_time(time) ? std::optional(time) : std::nullopt;
}

}  // namespace tagflow
