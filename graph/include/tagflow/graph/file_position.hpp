#pragma once

#include <tagflow/graph/open_file.hpp>

#include <cstdint>

namespace tagflow {

/// How far an output file had been written at a checkpoint. Its members are for the library's own
/// use.
struct FilePosition {
  std::uint64_t bytes = 0;
  /// Of the last few of those, by which the file is known again.
  std::uint64_t checksum = 0;
  /// Whether the job had written none of them: the shell's `>>` had left them there.
  bool is_untouched = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(bytes, checksum, is_untouched);
  }
};

// What the library's own sources and sinks share. Failures are std::runtime_errors, which speak of
// the file as "it". Only a regular file and /dev/null can be resumed.
namespace detail {

/// A digest of an input's size and of samples of its bytes. A copy of the file has the same.
std::uint64_t identify_input(const FileDescriptor& file);

/// The most bytes that one checksum covers.
inline constexpr std::uint64_t sample_bytes = 4096;

/// Where the next write would go. All before it will be on the disk before the checkpoint is. Only
/// the last `settled` bytes must stay as they are, since a header may yet be completed.
FilePosition mark_output(const FileDescriptor& file, std::uint64_t settled = sample_bytes);

/// Cuts off what was written after `position`, and goes there. Throws, and changes nothing, unless
/// the file still holds what it did then.
void rewind_output(const FileDescriptor& file, const FilePosition& position,
                   std::uint64_t settled = sample_bytes);

/// Waits for the disk to have the outputs that this process has marked.
void sync_marked_outputs();

}  // namespace detail
}  // namespace tagflow
