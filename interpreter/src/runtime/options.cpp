#include <tagflow/interpreter/options.hpp>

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

}  // namespace tagflow
