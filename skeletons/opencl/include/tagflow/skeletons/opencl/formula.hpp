#pragma once

#include <concepts>
#include <string>
#include <utility>

namespace tagflow::opencl {

/// A whole number that is worked out for each item, such as "(picture_width + 1) / 2".
///
/// It may use + - * / %, parentheses, `min(a, b)`, `max(a, b)`, and these variables:
///
/// - for each port and constant `p`: `p_width`, `p_height`, `p_depth` and `p_size`;
/// - each constant that is one whole number, under its own name;
/// - `age`; `iterations`, but in its own formula; and in a launch `iteration`, from 0.
class Formula {
 public:
  template <std::integral Number>
  Formula(Number number) : text_(std::to_string(number)) {}
  Formula(const char* text) : text_(text) {}
  Formula(std::string text) : text_(std::move(text)) {}

  const std::string& text() const noexcept { return text_; }

 private:
  std::string text_;
};

}  // namespace tagflow::opencl
