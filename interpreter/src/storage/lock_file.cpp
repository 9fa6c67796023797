#include "storage/lock_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <stdexcept>
#include <thread>
#include <utility>

namespace tagflow::detail {
namespace {

/// The last holder may have removed the file while this process was locking it.
bool is_still_named(const FileDescriptor& file, const std::filesystem::path& path) {
  struct stat named{};
  return ::stat(path.c_str(), &named) == 0 && named.st_ino == file.status().st_ino;
}

FileDescriptor acquire(const std::filesystem::path& path) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  while (std::chrono::steady_clock::now() < deadline) {
    FileDescriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    // Some file systems of clusters have no locks, and jobs must run there too.
    const bool is_taken = ::flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_taken && is_still_named(file, path)) {
      return file;
    }
    std::this_thread::sleep_for(20ms);
  }
  throw std::runtime_error("another job is using it");
}

}  // namespace

LockFile::LockFile(std::filesystem::path path) : path_(std::move(path)), file_(acquire(path_)) {}

LockFile::~LockFile() {
  ::unlink(path_.c_str());
}

}  // namespace tagflow::detail
