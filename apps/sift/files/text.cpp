#include "sift/files/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <iterator>

namespace tagflow::sift {
namespace {

/// Room for any float that a keypoint can hold, written out in full, and a space.
constexpr std::size_t longest_number = 56;

/// A value of a descriptor, with the space before it. There are millions to write in a second.
struct Spelling {
  std::array<char, 4> letters;
  std::size_t length;
};

std::array<Spelling, 256> spell_all_bytes() {
  std::array<Spelling, 256> spellings{};
  for (std::size_t value = 0; value < spellings.size(); ++value) {
    auto& [letters, length] = spellings[value];
    length = fmt::format_to_n(letters.data(), letters.size(), " {}", value).size;
  }
  return spellings;
}

/// Returns the end of what it has written.
char* write_feature(const Feature& feature, char* next) {
  static const std::array spellings = spell_all_bytes();
  const Keypoint& point = feature.keypoint;
  for (const float number : {point.x, point.y, point.sigma, point.orientation}) {
    next = std::to_chars(next, next + longest_number, number, std::chars_format::fixed).ptr;
    *next++ = ' ';
  }
  --next;
  for (const std::uint8_t value : feature.descriptor) {
    std::ranges::copy(spellings[value].letters, next);
    next += spellings[value].length;
  }
  *next++ = '\n';
  return next;
}

}  // namespace

Buffer features_as_text(const Features& features) {
  constexpr std::size_t longest_line = (4 * longest_number) + (4 * Descriptor().size()) + 1;
  Buffer text((features.size() + 1) * longest_line);
  char* const start = text.edit<char>().data();
  char* next = fmt::format_to(start, "{} {}\n", features.size(), Descriptor().size());
  for (const Feature& feature : features) {
    next = write_feature(feature, next);
  }
  return text.slice(0, static_cast<std::size_t>(next - start));
}

std::string matches_as_text(std::span<const Match> matches) {
  std::string text;
  for (const auto& [from, to] : matches) {
    // They were floats, and so are spelled as in a file of features.
    fmt::format_to(std::back_inserter(text), "{} {} {} {}\n", static_cast<float>(from.x),
                   static_cast<float>(from.y), static_cast<float>(to.x), static_cast<float>(to.y));
  }
  return text;
}

std::string homography_as_text(const Homography& homography) {
  const std::span matrix(homography.matrix);
  return fmt::format("{}\n{}\n{}\n", fmt::join(matrix.first(3), " "),
                     fmt::join(matrix.subspan(3, 3), " "), fmt::join(matrix.last(3), " "));
}

std::string counted(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace tagflow::sift
