#include <tagflow/skeletons/filters/detail/raw_files.hpp>

#include <fmt/core.h>
#include <unistd.h>
#include <tagflow/graph/read.hpp>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace tagflow::detail::filters {
namespace {

/// Large enough to fill the lanes of a deep filter, and small enough for the second cache.
constexpr std::size_t usual_chunk_bytes = std::size_t{256} << 10;
constexpr std::size_t most_bytes_unwritten = std::size_t{64} << 10;

/// Calls `action`, and says what any failure is about.
template <class Action>
auto trying(const char* verb, const std::string& file, Action action) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot {} {}: {}", verb, file, error.what()));
  }
}

FileDescriptor open_existing(const std::filesystem::path& path) {
  FileDescriptor file = open_input(path);
  if (S_ISDIR(file.status().st_mode)) {
    throw std::runtime_error("it is a folder; name a file");
  }
  return file;
}

FileDescriptor open_emptied(const std::filesystem::path& path) {
  FileDescriptor file = open_output(path);
  const bool has_old_contents = !is_standard_stream(path) && S_ISREG(file.status().st_mode);
  if (has_old_contents && ::ftruncate(file.number(), 0) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  return file;
}

}  // namespace

RawFileReader::RawFileReader(const std::filesystem::path& path, std::size_t item_bytes)
    : name_(input_name(path)),
      item_bytes_(item_bytes),
      file_(trying("read", name_, [&path] { return open_existing(path); })),
      mark_(file_) {}

std::optional<Buffer> RawFileReader::read(const std::stop_token& stop) {
  return trying("read", name_, [&] { return read_whole_items(stop); });
}

std::optional<Buffer> RawFileReader::read_whole_items(const std::stop_token& stop) {
  Buffer chunk(chunk_bytes());
  const std::span<std::byte> room = chunk.edit();
  std::size_t filled = partial_item_.size();
  std::ranges::copy(partial_item_, room.begin());
  while (filled < item_bytes_ && !has_ended_) {
    const std::optional<std::size_t> count = read_some(file_.number(), room.subspan(filled), stop);
    if (!count) {
      return std::nullopt;
    }
    filled += *count;
    has_ended_ = *count == 0;
  }
  const std::size_t items = filled / item_bytes_;
  const std::span<const std::byte> rest = room.first(filled).subspan(items * item_bytes_);
  partial_item_.assign(rest.begin(), rest.end());
  whole_items_ += items;
  if (!std::exchange(has_given_any_, true) || items > 0) {
    // A few bytes from a pipe should not hold on to a whole chunk's memory.
    const std::span<const std::byte> whole = room.first(items * item_bytes_);
    return whole.size() < room.size() / 8 ? Buffer::copy_of(whole) : chunk.slice(0, whole.size());
  }
  if (!partial_item_.empty()) {
    throw std::runtime_error(
        fmt::format("it ends with a partial item: {} of {} bytes, after {} whole items",
                    partial_item_.size(), item_bytes_, whole_items_));
  }
  return std::nullopt;
}

std::optional<std::uint64_t> RawFileReader::length() const {
  const struct stat status = file_.status();
  const auto bytes = static_cast<std::uint64_t>(status.st_size);
  return S_ISREG(status.st_mode) ? std::optional(std::max<std::uint64_t>(
                                       1, (bytes + chunk_bytes() - 1) / chunk_bytes()))
                                 : std::nullopt;
}

std::size_t RawFileReader::chunk_bytes() const {
  return std::max<std::size_t>(1, usual_chunk_bytes / item_bytes_) * item_bytes_;
}

RawFileWriter::RawFileWriter(const std::filesystem::path& path)
    : name_(output_name(path)),
      file_(trying("write", name_, [&path] { return open_emptied(path); })) {}

void RawFileWriter::write(std::span<const std::byte> bytes) {
  trying("write", name_, [&] { file_.write(bytes); });
}

void RawFileWriter::write_later(std::span<const std::byte> bytes) {
  waiting_.insert(waiting_.end(), bytes.begin(), bytes.end());
  if (waiting_.size() >= most_bytes_unwritten) {
    write(std::exchange(waiting_, {}));
  }
}

void RawFileWriter::finish() {
  write(waiting_);
  trying("write", name_, [this] { file_.close(); });
}

}  // namespace tagflow::detail::filters
