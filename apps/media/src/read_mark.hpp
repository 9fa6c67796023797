#pragma once

#include <sys/types.h>

#include <utility>

#include "file_descriptor.hpp"

namespace tagflow::media::detail {

/// Marks a regular file, while it lives, as one that this process is reading. Thread-safe.
class ReadMark {
 public:
  /// A device and an inode, which are the same under any name.
  using Identity = std::pair<dev_t, ino_t>;

  explicit ReadMark(const FileDescriptor& file);
  ReadMark(const ReadMark&) = delete;
  ReadMark& operator=(const ReadMark&) = delete;
  ~ReadMark();

  static bool is_on(const FileDescriptor& file);

 private:
  Identity identity_;
};

}  // namespace tagflow::media::detail
