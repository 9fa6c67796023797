#pragma once

#include <tagflow/graph/buffer.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace tagflow::numbers {

/// About how many numbers make one age.
constexpr std::size_t numbers_per_read = 65536;

/// How far a file has been read. Checkpoints store it.
struct ReadPosition {
  /// Those that have been given.
  std::uint64_t numbers = 0;

  // For text.
  std::int64_t offset = 0;
  std::uint64_t line = 0;
  /// What lies just before the offset, and has not been given.
  std::string unparsed{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(numbers, offset, line, unparsed);
  }
};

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

  /// Where it stands, once it has given so many numbers.
  virtual ReadPosition position_after(std::uint64_t numbers) const { return {numbers}; }
  /// Before the first read: goes straight to `position`, and returns true, if it can. The reads
  /// from there on end where they would have.
  virtual bool jump_to(const ReadPosition& /*position*/) { return false; }
};

}  // namespace tagflow::numbers
