#include "read_mark.hpp"

#include <mutex>
#include <set>

namespace tagflow::media::detail {
namespace {

struct Marks {
  std::mutex mutex;
  std::multiset<ReadMark::Identity> files;
};

Marks& marks() {
  static Marks all;
  return all;
}

ReadMark::Identity identity_of(const FileDescriptor& file) {
  const struct stat status = file.status();
  return {status.st_dev, status.st_ino};
}

}  // namespace

ReadMark::ReadMark(const FileDescriptor& file) : identity_(identity_of(file)) {
  const std::scoped_lock lock(marks().mutex);
  marks().files.insert(identity_);
}

ReadMark::~ReadMark() {
  const std::scoped_lock lock(marks().mutex);
  marks().files.extract(identity_);
}

bool ReadMark::is_on(const FileDescriptor& file) {
  const std::scoped_lock lock(marks().mutex);
  return S_ISREG(file.status().st_mode) && marks().files.contains(identity_of(file));
}

}  // namespace tagflow::media::detail
