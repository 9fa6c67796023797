#include "trace/block.hpp"

#include <boost/endian/conversion.hpp>

#include <algorithm>
#include <cstring>

namespace tagflow::detail {
namespace {

constexpr std::size_t checked_header_size = block_header_size - sizeof(std::uint64_t);

template <class Number>
void store_at(std::span<std::byte> bytes, std::size_t offset, Number number) {
  const Number little = boost::endian::native_to_little(number);
  std::memcpy(&bytes[offset], &little, sizeof little);
}

template <class Number>
Number load_at(std::span<const std::byte> bytes, std::size_t offset) {
  Number little = 0;
  std::memcpy(&little, &bytes[offset], sizeof little);
  return boost::endian::little_to_native(little);
}

std::uint64_t mix_in(std::uint64_t state, std::uint64_t word) {
  const std::uint64_t product = (state ^ word) * 0x9e3779b97f4a7c15;
  return product ^ (product >> 32);
}

}  // namespace

std::array<std::byte, file_header_size> encode_file_header() {
  std::array<std::byte, file_header_size> bytes{};
  std::ranges::copy(std::as_bytes(std::span(trace_magic)), bytes.begin());
  store_at(bytes, trace_magic.size(), trace_version);
  return bytes;
}

std::uint32_t version_in(std::span<const std::byte, file_header_size> header) {
  return load_at<std::uint32_t>(header, trace_magic.size());
}

std::array<std::byte, block_header_size> encode(const BlockHeader& header) {
  std::array<std::byte, block_header_size> bytes{};
  store_at(bytes, 0, header.kind);
  store_at(bytes, 4, header.run);
  store_at(bytes, 8, header.lane);
  store_at(bytes, 12, header.size);
  store_at(bytes, 16, header.content_checksum);
  store_at(bytes, checked_header_size, block_checksum(std::span(bytes).first(checked_header_size)));
  return bytes;
}

std::optional<BlockHeader> decode(std::span<const std::byte, block_header_size> bytes) {
  if (load_at<std::uint64_t>(bytes, checked_header_size) !=
      block_checksum(bytes.first(checked_header_size))) {
    return std::nullopt;
  }
  return BlockHeader{.kind = load_at<std::uint32_t>(bytes, 0),
                     .run = load_at<std::uint32_t>(bytes, 4),
                     .lane = load_at<std::uint32_t>(bytes, 8),
                     .size = load_at<std::uint32_t>(bytes, 12),
                     .content_checksum = load_at<std::uint64_t>(bytes, 16)};
}

std::uint64_t block_checksum(std::span<const std::byte> bytes) {
  std::uint64_t state = bytes.size();
  for (; bytes.size() >= sizeof state; bytes = bytes.subspan(sizeof state)) {
    state = mix_in(state, load_at<std::uint64_t>(bytes, 0));
  }
  std::array<std::byte, sizeof state> rest{};
  std::ranges::copy(bytes, rest.begin());
  return mix_in(state, load_at<std::uint64_t>(rest, 0));
}

}  // namespace tagflow::detail
