#include <tagflow/graph/archive.hpp>

#include <algorithm>
#include <utility>

#include "hash.hpp"

namespace tagflow::detail {
namespace {

[[noreturn]] void refuse_parcel() {
  throw cereal::Exception("the message is shorter than its contents claim");
}

constexpr unsigned count_bits = 48;

/// Puts a check into a count's unused high bits, so that other bytes are not taken for a count.
std::uint64_t sealed(std::uint64_t count) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  return count | (((count + 1) * golden_ratio) >> count_bits << count_bits);
}

/// Unlike the offset itself, it is no number that a value is likely to hold.
std::uint32_t mark_at(std::size_t offset) {
  return ~static_cast<std::uint32_t>(offset) ^ 0x5a000000U;
}

}  // namespace

std::size_t size_of(const Parcel& parcel) {
  std::size_t bytes = parcel.body.size();
  for (const Buffer& attachment : parcel.attachments) {
    bytes += attachment.size();
  }
  return bytes;
}

std::uint64_t digest_of(const Parcel& parcel, std::uint64_t earlier) {
  std::uint64_t digest = hash(parcel.body, earlier);
  for (const Buffer& attachment : parcel.attachments) {
    digest = hash(attachment.view(), digest);
  }
  return digest;
}

void ParcelWriter::write_bytes(const void* bytes, std::size_t size) {
  const std::span source(static_cast<const std::byte*>(bytes), size);
  parcel_.body.insert(parcel_.body.end(), source.begin(), source.end());
}

void ParcelWriter::write_count(std::uint64_t count) {
  const std::uint64_t word = sealed(count);
  write_bytes(&word, sizeof word);
  shortest_body_ = std::max(shortest_body_, parcel_.body.size() + count);
}

void ParcelWriter::write_buffer(const Buffer& buffer) {
  const std::uint64_t size = buffer.size();
  if (size < smallest_attachment) {
    write_short_buffer(buffer.view());
  } else {
    write_bytes(&size, sizeof size);
    parcel_.attachments.push_back(buffer);
  }
}

void ParcelWriter::write_short_buffer(std::span<const std::byte> bytes) {
  const std::uint64_t size = bytes.size();
  write_bytes(&size, sizeof size);
  write_bytes(bytes.data(), size);
}

void ParcelWriter::write_mark() {
  const std::uint32_t mark = mark_at(parcel_.body.size());
  write_bytes(&mark, sizeof mark);
}

void ParcelWriter::write_checksum() {
  (*this)(hash(parcel_.body));
}

Parcel ParcelWriter::finish() {
  // The reader expects a byte for each counted element, which empty elements do not write.
  constexpr std::size_t most_padding = std::size_t{1} << 20;
  if (shortest_body_ > parcel_.body.size() + most_padding) {
    throw cereal::Exception("it gives a length that is far more than its contents");
  }
  parcel_.body.resize(std::max(parcel_.body.size(), shortest_body_));
  return std::move(parcel_);
}

void ParcelReader::read_bytes(void* bytes, std::size_t size) {
  std::copy_n(take(size).data(), size, static_cast<std::byte*>(bytes));
}

std::uint64_t ParcelReader::read_count() {
  std::uint64_t word = 0;
  read_bytes(&word, sizeof word);
  const std::uint64_t count = word & ((std::uint64_t{1} << count_bits) - 1);
  if (word != sealed(count)) {
    throw cereal::Exception("the message holds no length where one is expected");
  }
  if (count > body_.size()) {
    refuse_parcel();
  }
  shortest_body_ = std::max(shortest_body_, bytes_read() + count);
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

void ParcelReader::verify_mark() {
  const std::uint32_t expected = mark_at(bytes_read());
  std::uint32_t found = 0;
  read_bytes(&found, sizeof found);
  if (found != expected) {
    throw cereal::Exception("a value was not read as it was written");
  }
}

void ParcelReader::verify_checksum() {
  const std::uint64_t expected = hash(whole_body_.first(bytes_read()));
  std::uint64_t found = 0;
  read_bytes(&found, sizeof found);
  if (found != expected) {
    throw cereal::Exception("the message's checksum is wrong");
  }
}

void ParcelReader::verify_end() const {
  if (!attachments_.empty() || (!body_.empty() && whole_body_.size() != shortest_body_)) {
    throw cereal::Exception("the message is longer than its contents");
  }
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
