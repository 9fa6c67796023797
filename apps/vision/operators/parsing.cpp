#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "vision/operators/operator.hpp"

namespace tagflow::vision {
namespace {

using Kind = Operator::Kind;

enum class Takes : std::uint8_t { nothing, number, whole_number, odd_number };

struct Grammar {
  std::string_view name;
  Kind kind;
  Takes takes = Takes::nothing;
  double least = 0;
  double most = 0;
  std::optional<double> usual{};
};

constexpr std::array<Grammar, 11> grammars{{
    {"dilate", Kind::dilate, Takes::odd_number, 1, 101, 3},
    {"equalise", Kind::equalise},
    {"equalize", Kind::equalise},
    {"erode", Kind::erode, Takes::odd_number, 1, 101, 3},
    {"gamma", Kind::gamma, Takes::number, 0.01, 100},
    {"gauss", Kind::gauss, Takes::number, 0.1, 30, 1},
    {"invert", Kind::invert},
    {"median", Kind::median, Takes::odd_number, 1, 15, 3},
    {"sharpen", Kind::sharpen},
    {"sobel", Kind::sobel},
    {"threshold", Kind::threshold, Takes::whole_number, 0, 255},
}};

const Grammar& grammar_of(std::string_view name) {
  const auto* found = std::ranges::find(grammars, name, &Grammar::name);
  if (found == grammars.end()) {
    std::array<std::string_view, grammars.size()> names;
    std::ranges::transform(grammars, names.begin(), &Grammar::name);
    throw std::invalid_argument(
        fmt::format(R"(there is no operator "{}"; there are {})", name, fmt::join(names, ", ")));
  }
  return *found;
}

bool suits(const Grammar& grammar, double value) {
  const bool is_in_range = value >= grammar.least && value <= grammar.most;
  const bool is_whole = grammar.takes == Takes::number || value == std::floor(value);
  return is_in_range && is_whole &&
         (grammar.takes != Takes::odd_number || std::fmod(value, 2) == 1);
}

std::invalid_argument complaint_about(const Grammar& grammar) {
  constexpr std::array kinds{"no number", "a number", "a whole number", "an odd number"};
  const std::string range =
      fmt::format(" from {} to {} after a colon", grammar.least, grammar.most);
  return std::invalid_argument(fmt::format("{} takes {}{}", grammar.name,
                                           kinds[static_cast<std::size_t>(grammar.takes)],
                                           grammar.takes == Takes::nothing ? "" : range));
}

Operator parse_operator(const std::string& word) {
  const std::size_t colon = word.find(':');
  const Grammar& grammar = grammar_of(std::string_view(word).substr(0, colon));
  if (colon == std::string::npos && (grammar.takes == Takes::nothing || grammar.usual)) {
    return {grammar.kind, grammar.usual.value_or(0)};
  }
  const std::string text = colon == std::string::npos ? "" : word.substr(colon + 1);
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (grammar.takes == Takes::nothing || text.empty() || *end != '\0' || !suits(grammar, value)) {
    throw complaint_about(grammar);
  }
  return {grammar.kind, value};
}

}  // namespace

std::vector<Operator> parse_operators(const std::string& list) {
  std::vector<Operator> operators;
  std::istringstream words(list);
  for (std::string word; std::getline(words >> std::ws, word, ',');) {
    operators.push_back(parse_operator(word.substr(0, word.find_last_not_of(' ') + 1)));
  }
  if (operators.empty()) {
    throw std::invalid_argument("name at least one operator, as in gauss:2,sobel,threshold:40");
  }
  return operators;
}

}  // namespace tagflow::vision
