#include <tagflow/graph/file_position.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "hash.hpp"

namespace tagflow::detail {
namespace {

using MarkedFiles = std::map<ReadMark::Identity, FileDescriptor>;

struct MarkedOutputs {
  std::mutex mutex;
  MarkedFiles files;
  /// Held throughout a sync, so that no other caller takes files for synced that are still on
  /// their way.
  std::mutex syncing;
};

MarkedOutputs& marked_outputs() {
  static MarkedOutputs all;
  return all;
}

bool is_null_device(const FileDescriptor& file) {
  struct stat null{};
  return S_ISCHR(file.status().st_mode) && ::stat("/dev/null", &null) == 0 &&
         file.status().st_rdev == null.st_rdev;
}

std::uint64_t size_if_regular(const FileDescriptor& file) {
  if (!file.is_regular() && !is_null_device(file)) {
    throw std::runtime_error("it is not a regular file, so a checkpoint cannot resume it");
  }
  return static_cast<std::uint64_t>(file.status().st_size);
}

std::uint64_t hash_before(std::uint64_t end, std::uint64_t count, const FileDescriptor& file,
                          std::uint64_t earlier) {
  std::vector<std::byte> bytes(std::min({end, count, sample_bytes}));
  bytes.resize(file.read_at(end - bytes.size(), bytes));
  return hash(bytes, earlier);
}

std::uint64_t checksum_before(std::uint64_t end, std::uint64_t count,
                              const FileDescriptor& output) {
  // The output itself is open for writing only.
  return hash_before(end, count, open_input(fmt::format("/proc/self/fd/{}", output.number())), 0);
}

}  // namespace

std::uint64_t identify_input(const FileDescriptor& file) {
  constexpr std::uint64_t samples = 64;
  const std::uint64_t size = size_if_regular(file);
  const std::uint64_t first_end = std::min(size, sample_bytes);
  std::uint64_t digest = size;
  for (std::uint64_t sample = 0; sample <= samples; ++sample) {
    const std::uint64_t end = first_end + ((size - first_end) * sample / samples);
    digest = hash_before(end, sample_bytes, file, digest);
  }
  return digest;
}

FilePosition mark_output(const FileDescriptor& file, std::uint64_t settled) {
  const std::uint64_t size = size_if_regular(file);
  if (is_null_device(file)) {
    return {};
  }
  const bool appends = (::fcntl(file.number(), F_GETFL) & O_APPEND) != 0;
  const std::uint64_t end = appends ? size : file.position();
  FileDescriptor kept(::fcntl(file.number(), F_DUPFD_CLOEXEC, 0));
  const std::scoped_lock lock(marked_outputs().mutex);
  marked_outputs().files.try_emplace({file.status().st_dev, file.status().st_ino}, std::move(kept));
  return {end, checksum_before(end, settled, file)};
}

void rewind_output(const FileDescriptor& file, const FilePosition& position,
                   std::uint64_t settled) {
  if (is_null_device(file) && position.bytes == 0) {
    return;
  }
  if (const std::uint64_t size = size_if_regular(file); size < position.bytes) {
    throw std::runtime_error(fmt::format(
        "it had {} bytes at the checkpoint, and now has {}; delete the checkpoint to start afresh",
        position.bytes, size));
  }
  if (position.bytes > 0 && checksum_before(position.bytes, settled, file) != position.checksum) {
    throw std::runtime_error(
        "it has changed since the checkpoint; delete the checkpoint to start afresh");
  }
  or_errno(::ftruncate(file.number(), static_cast<off_t>(position.bytes)));
  file.seek(0, SEEK_END);
}

void sync_marked_outputs() {
  MarkedOutputs& marked = marked_outputs();
  const std::scoped_lock turn(marked.syncing);
  std::unique_lock lock(marked.mutex);
  const MarkedFiles files = std::exchange(marked.files, {});
  lock.unlock();
  for (const auto& [identity, file] : files) {
    or_errno(::fdatasync(file.number()));
  }
}

}  // namespace tagflow::detail
