// Damaged copies of the examples, the same ones on every run.

#include <doctest/doctest.h>

#include <filesystem>
#include <random>
#include <set>

#include "compiler/translate.hpp"
#include "support/files.hpp"

namespace tagflow::testing {
namespace {

std::vector<std::string> example_programs() {
  const std::filesystem::directory_iterator folder(TAGFLOW_CHECKOUT "/apps/examples/kernels");
  std::vector<std::string> programs;
  for (const auto& path : std::set<std::filesystem::path>(begin(folder), end(folder))) {
    programs.push_back(read_file(path));
  }
  return programs;
}

class Mutator {
 public:
  explicit Mutator(std::vector<std::string> programs) : programs_(std::move(programs)) {}

  std::string next() {
    std::string text = programs_[below(programs_.size())];
    for (std::size_t changes = 1 + below(3); changes > 0 && !text.empty(); --changes) {
      const std::size_t start = below(text.size());
      const std::size_t length = below(8) == 0 ? below(text.size()) : below(4);
      text.replace(start, length, replacement());
    }
    return text;
  }

 private:
  /// The standard fixes the engine's numbers, and not a distribution's.
  std::size_t below(std::size_t end) { return engine_() % end; }

  std::string replacement() {
    const std::vector<std::string> troublesome{"",     "%{",
                                               "%}",   "/*",
                                               "R\"(", "\"",
                                               "'",    "\\",
                                               "\r",   "::",
                                               "[",    "]",
                                               "(",    ";",
                                               "-",    "/0",
                                               " end", " final",
                                               " age", "[1]",
                                               "\xE2", "9223372036854775807"};
    if (below(2) == 0) {
      return troublesome[below(troublesome.size())];
    }
    const std::string& donor = programs_[below(programs_.size())];
    const std::size_t start = below(donor.size());
    return donor.substr(start, below(40));
  }

  std::vector<std::string> programs_;
  std::mt19937_64 engine_{6};
};

TEST_CASE("a damaged program gives a translation or a diagnostic, and nothing else") {
  const std::vector<std::string> programs = example_programs();
  REQUIRE(programs.size() > 5);
  REQUIRE(std::ranges::all_of(programs, is_accepted));
  Mutator mutator(programs);
  constexpr int mutants = 20'000;
  int accepted = 0;
  for (int mutant = 0; mutant < mutants; ++mutant) {
    const std::string text = mutator.next();
    INFO(text);
    REQUIRE_NOTHROW(accepted += is_accepted(text) ? 1 : 0);
  }
  // Otherwise one of the two ends of the compiler would hardly have been reached.
  CHECK(accepted > mutants / 20);
  CHECK(accepted < mutants / 2);
}

}  // namespace
}  // namespace tagflow::testing
