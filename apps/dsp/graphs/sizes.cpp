#include "dsp/graphs/sizes.hpp"

#include <tagflow/graph/error.hpp>

namespace tagflow::dsp {

std::size_t checked_size(const std::string& what, int size) {
  if (size < 1) {
    throw UsageError(what + " must be at least 1, not " + std::to_string(size));
  }
  return static_cast<std::size_t>(size);
}

}  // namespace tagflow::dsp
