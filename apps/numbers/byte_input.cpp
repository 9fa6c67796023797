#include "numbers/byte_input.hpp"

#include <tagflow/graph/error.hpp>
#include <tagflow/graph/read.hpp>

#include <algorithm>
#include <system_error>

namespace tagflow::numbers {

ByteInput::ByteInput(const std::filesystem::path& path, std::stop_token stop)
    : file_(detail::open_input(path)), stop_(std::move(stop)) {
  // Standard input may be a file of which a part has been read. That is treated as a pipe.
  if (file_.is_regular() && file_.position() == 0) {
    is_pipe_ = false;
    has_ended_ = true;
    extent_ = file_.status().st_size;
  }
}

std::size_t ByteInput::wait_for(std::int64_t offset) {
  while (offset >= extent_ && !has_ended_) {
    take_in_more();
  }
  return static_cast<std::size_t>(std::max<std::int64_t>(extent_ - offset, 0));
}

std::size_t ByteInput::read(std::int64_t offset, std::span<std::byte> bytes) {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const std::int64_t next = offset + static_cast<std::int64_t>(done);
    const std::size_t ready = std::min(wait_for(next), bytes.size() - done);
    const std::size_t count = ready == 0 ? 0 : read_ready(next, bytes.subspan(done, ready));
    if (count == 0) {
      break;
    }
    done += count;
  }
  return done;
}

std::string ByteInput::take(std::int64_t& offset, std::size_t most) {
  release_before(offset);
  std::string bytes(std::min(wait_for(offset), most), '\0');
  bytes.resize(read(offset, std::as_writable_bytes(std::span(bytes))));
  offset += std::ssize(bytes);
  return bytes;
}

void ByteInput::take_in_more() {
  const std::int64_t needed = std::clamp<std::int64_t>(extent_ - released_, 0, std::ssize(kept_));
  kept_.erase(kept_.begin(), kept_.end() - needed);

  arrivals_.resize(bytes_a_read);
  const std::optional<std::size_t> count = read_some(file_.number(), arrivals_, stop_);
  if (!count) {
    throw CancelledError();
  }
  const std::span arrived = std::span(arrivals_).first(*count);
  kept_.insert(kept_.end(), arrived.begin(), arrived.end());
  extent_ += std::ssize(arrived);
  has_ended_ = arrived.empty();
}

std::size_t ByteInput::read_ready(std::int64_t offset, std::span<std::byte> bytes) const {
  if (!is_pipe_) {
    return file_.read_at(static_cast<std::uint64_t>(offset), bytes);
  }
  if (extent_ - offset > std::ssize(kept_)) {
    throw std::system_error(std::make_error_code(std::errc::invalid_seek));
  }
  std::copy_n(kept_.end() - (extent_ - offset), bytes.size(), bytes.begin());
  return bytes.size();
}

}  // namespace tagflow::numbers
