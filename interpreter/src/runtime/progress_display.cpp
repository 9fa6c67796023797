#include "runtime/progress_display.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/standard_streams.hpp"

namespace tagflow::detail {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";

Progress resolve(Progress style) {
  if (style != Progress::automatic) {
    return style;
  }
  return standard_error_is_terminal() ? Progress::bar : Progress::lines;
}

/// Lines thin out as a run goes on, so that a night's log stays short.
Seconds interval(Progress style, Seconds elapsed) {
  return style == Progress::bar ? Seconds(0.1) : std::clamp(elapsed / 5, Seconds(1), Seconds(60));
}

}  // namespace

ProgressDisplay::ProgressDisplay(Progress style)
    : style_(resolve(style)), next_time_(interval(style_, Seconds(0))) {}

void ProgressDisplay::show(const Advance& advance, Seconds elapsed) {
  next_time_ = elapsed + interval(style_, elapsed);
  if (style_ == Progress::bar) {
    write_to_standard_error(fmt::format("{}{}", clear_line, draw_progress(advance, elapsed)));
  } else if (style_ == Progress::lines) {
    tell_user(describe_progress(advance, elapsed));
  }
}

void ProgressDisplay::finish(const Advance& advance, Seconds elapsed) {
  show(advance, elapsed);
  if (style_ == Progress::bar) {
    write_to_standard_error("\n");
  }
}

void ProgressDisplay::abandon() const {
  if (style_ == Progress::bar) {
    write_to_standard_error(clear_line);
  }
}

}  // namespace tagflow::detail
