#include <tagflow/skeletons/filters/detail/raw_files.hpp>

#include <fmt/core.h>
#include <tagflow/graph/read.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tagflow::detail::filters {
namespace {

/// Large enough to fill the lanes of a deep filter, and small enough for the second cache.
constexpr std::size_t usual_chunk_bytes = std::size_t{256} << 10;
constexpr std::size_t most_bytes_unwritten = std::size_t{64} << 10;

}  // namespace

RawFileReader::RawFileReader(std::filesystem::path path, std::size_t item_bytes)
    : path_(std::move(path)),
      item_bytes_(item_bytes),
      file_(while_reading(path_, [this] { return open_input(path_); })),
      mark_(file_),
      is_regular_(file_.is_regular()) {}

std::optional<Buffer> RawFileReader::read(const std::stop_token& stop) {
  return while_reading(path_, [&] { return read_whole_items(stop); });
}

std::optional<Buffer> RawFileReader::read_whole_items(const std::stop_token& stop) {
  Buffer chunk(chunk_bytes());
  const std::span<std::byte> room = chunk.edit();
  std::size_t filled = partial_item_.size();
  std::ranges::copy(partial_item_, room.begin());
  // A resumed run must cut a file at the same places, however the system's reads turn out.
  const std::size_t wanted = is_regular_ ? room.size() : item_bytes_;
  while (filled < wanted && !has_ended_) {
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
  position_.whole_items += items;
  if (!std::exchange(position_.has_given_any, true) || items > 0) {
    // A few bytes from a pipe should not hold on to a whole chunk's memory.
    const std::span<const std::byte> whole = room.first(items * item_bytes_);
    return whole.size() < room.size() / 8 ? Buffer::copy_of(whole) : chunk.slice(0, whole.size());
  }
  if (!partial_item_.empty()) {
    throw std::runtime_error(
        fmt::format("it ends with a partial item: {} of {} bytes, after {} whole items",
                    partial_item_.size(), item_bytes_, position_.whole_items));
  }
  return std::nullopt;
}

std::optional<std::uint64_t> RawFileReader::length() const {
  if (!is_regular_) {
    return std::nullopt;
  }
  const auto bytes = static_cast<std::uint64_t>(file_.status().st_size);
  return std::max<std::uint64_t>(1, (bytes + chunk_bytes() - 1) / chunk_bytes());
}

std::uint64_t RawFileReader::identity() const {
  return while_reading(path_, [this] { return identify_input(file_); });
}

void RawFileReader::resume(const Position& position) {
  position_ = position;
  while_reading(path_, [this] {
    // Standard input need not have stood at its start.
    file_.seek(static_cast<std::int64_t>(position_.whole_items * item_bytes_), SEEK_CUR);
  });
}

std::size_t RawFileReader::chunk_bytes() const {
  return std::max<std::size_t>(1, usual_chunk_bytes / item_bytes_) * item_bytes_;
}

void RawFileWriter::write(std::span<const std::byte> bytes) {
  file_.write(bytes);
}

void RawFileWriter::write_later(std::span<const std::byte> bytes) {
  waiting_.insert(waiting_.end(), bytes.begin(), bytes.end());
  if (waiting_.size() >= most_bytes_unwritten) {
    write_waiting();
  }
}

void RawFileWriter::finish(Firing& firing) {
  write_waiting();
  file_.finish(firing);
}

FilePosition RawFileWriter::checkpoint() {
  write_waiting();
  return file_.checkpoint();
}

void RawFileWriter::write_waiting() {
  // Even a write of nothing would end the old contents.
  if (!waiting_.empty()) {
    write(std::exchange(waiting_, {}));
  }
}

}  // namespace tagflow::detail::filters
