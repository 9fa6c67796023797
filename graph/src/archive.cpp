#include <tagflow/graph/archive.hpp>

#include <algorithm>
#include <utility>

namespace tagflow::detail {
namespace {

[[noreturn]] void refuse_parcel() {
  throw cereal::Exception("the message is shorter than its contents claim");
}

}  // namespace

void ParcelWriter::write_bytes(const void* bytes, std::size_t size) {
  const std::span source(static_cast<const std::byte*>(bytes), size);
  parcel_.body.insert(parcel_.body.end(), source.begin(), source.end());
}

void ParcelWriter::write_count(std::uint64_t count) {
  write_bytes(&count, sizeof count);
  shortest_body_ = std::max(shortest_body_, parcel_.body.size() + count);
}

void ParcelWriter::write_buffer(const Buffer& buffer) {
  const std::uint64_t size = buffer.size();
  write_bytes(&size, sizeof size);
  if (size < smallest_attachment) {
    write_bytes(buffer.view().data(), size);
  } else {
    parcel_.attachments.push_back(buffer);
  }
}

Parcel ParcelWriter::finish() {
  // The reader expects a byte for each counted element, which empty elements do not write.
  parcel_.body.resize(std::max(parcel_.body.size(), shortest_body_));
  return std::move(parcel_);
}

void ParcelReader::read_bytes(void* bytes, std::size_t size) {
  std::ranges::copy(take(size), static_cast<std::byte*>(bytes));
}

std::uint64_t ParcelReader::read_count() {
  std::uint64_t count = 0;
  read_bytes(&count, sizeof count);
  if (count > body_.size()) {
    refuse_parcel();
  }
  return count;
}

Buffer ParcelReader::read_buffer() {
  std::uint64_t size = 0;
  read_bytes(&size, sizeof size);
  if (size < smallest_attachment) {
    return Buffer::copy_of(take(size));
  }
  if (attachments_.empty() || attachments_.front().size() != size) {
    refuse_parcel();
  }
  Buffer attachment = attachments_.front();
  attachments_ = attachments_.subspan(1);
  return attachment;
}

std::span<const std::byte> ParcelReader::take(std::size_t size) {
  if (size > body_.size()) {
    refuse_parcel();
  }
  const std::span<const std::byte> taken = body_.first(size);
  body_ = body_.subspan(size);
  return taken;
}

}  // namespace tagflow::detail
