#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tagflow::bench {

struct Figure {
  std::string name;
  double value = 0;
  std::string unit;
  /// The lowest and the highest of the runs whose median it is.
  std::optional<std::pair<double, double>> spread{};
  // Its target, if it has one.
  std::optional<double> at_least{};
  std::optional<double> at_most{};
};

/// The figures of one comparison.
struct Section {
  std::string benchmark;
  std::string title;
  std::vector<Figure> figures{};
};

/// Collects what the benchmarks find.
class Sheet {
 public:
  /// If it `shows_text`, each section is printed as it is added.
  explicit Sheet(bool shows_text) : shows_text_(shows_text) {}

  void add(Section section);
  /// Adds the sections that `write_json` has written.
  void read_json(std::istream& stream);
  void write_json(std::ostream& stream) const;

 private:
  bool shows_text_;
  std::vector<Section> sections_;
};

}  // namespace tagflow::bench
