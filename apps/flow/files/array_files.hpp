#pragma once

// What the readers and writers of all kinds of file have in common. Their failures are
// std::runtime_errors that name the file.

#include <tagflow/graph/firing.hpp>
#include <tagflow/media/video_reader.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "flow/arrays.hpp"
#include "numbers/remarks.hpp"

namespace tagflow::flow_app {

/// What the readers learn, for the writers and the summary.
struct InputFacts {
  /// Of a sound; 0 while it is unknown.
  int rate = 0;
  /// What the user has told of the videos.
  media::ReadOptions reading{};
  /// A sound's channels, or a table's columns.
  std::size_t channels = 1;
  /// How many have been read so far.
  std::uint64_t numbers = 0;
  /// Of the first array of the first item.
  Shape first_shape{};
  int picture_bits = 8;
  /// If there is one, planes are Y, Cb and Cr, and not red, green and blue.
  std::optional<media::VideoFormat> video{};
  numbers::Remarks remarks{};
  /// Apart, as the writers run beside the readers.
  numbers::Remarks output_remarks{};
};

/// Gives the next item, or nothing at the end.
using ItemReader = std::function<std::optional<Arrays>(Firing&)>;

class ArrayWriter {
 public:
  ArrayWriter() = default;
  ArrayWriter(const ArrayWriter&) = delete;
  ArrayWriter& operator=(const ArrayWriter&) = delete;
  virtual ~ArrayWriter() = default;

  virtual void write(const AnyArray& array) = 0;
  virtual void finish(Firing& firing) = 0;
};

}  // namespace tagflow::flow_app
