#pragma once

#include <tagflow/graph/buffer.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "trace/format.hpp"

namespace tagflow::detail {

/// The unit in which a trace is sent, written and checked.
struct TraceBlock {
  BlockKind kind = BlockKind::events;
  /// For events.
  LaneNumber lane = 0;
  Buffer content{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kind, lane, content);
  }
};

inline TraceBlock text_block(BlockKind kind, const std::string& text) {
  return {.kind = kind, .content = Buffer::copy_of(std::as_bytes(std::span(text)))};
}

/// What stands before a block's content in the file.
struct BlockHeader {
  std::uint32_t kind = 0;
  std::uint32_t run = 0;
  LaneNumber lane = 0;
  std::uint32_t size = 0;
  std::uint64_t content_checksum = 0;
};

inline constexpr std::size_t block_header_size = 32;
inline constexpr std::size_t file_header_size = 16;

std::array<std::byte, file_header_size> encode_file_header();
std::uint32_t version_in(std::span<const std::byte, file_header_size> header);

std::array<std::byte, block_header_size> encode(const BlockHeader& header);

/// None if it is damaged. It has a checksum of its own, so that a wrong size is not taken for a
/// file that has been cut short.
std::optional<BlockHeader> decode(std::span<const std::byte, block_header_size> bytes);

/// It takes eight bytes a step, since a CRC would cost as much as recording the events does.
/// Traces, checkpoints and dumps all store it.
std::uint64_t block_checksum(std::span<const std::byte> bytes);

}  // namespace tagflow::detail
