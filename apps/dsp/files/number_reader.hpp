#pragma once

#include <tagflow/graph/buffer.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace tagflow::dsp {

/// About how many numbers make one age.
constexpr std::size_t numbers_per_read = 65536;

/// A way to get floats out of a file. Its errors are std::runtime_errors that do not name the file.
class NumberReader {
 public:
  NumberReader() = default;
  NumberReader(const NumberReader&) = delete;
  NumberReader& operator=(const NumberReader&) = delete;
  virtual ~NumberReader() = default;

  /// The next floats, or none at the end. A fault is thrown once all before it has been given.
  virtual Buffer read() = 0;

  /// About how many reads there will be, for the display of progress.
  virtual std::optional<std::uint64_t> length() const { return std::nullopt; }
};

}  // namespace tagflow::dsp
