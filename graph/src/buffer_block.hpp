#pragma once

#include <tagflow/graph/buffer.hpp>

#include <atomic>
#include <cstddef>
#include <memory>

namespace tagflow::detail {

/// The memory behind a Buffer and its copies. Its own bytes, if it has any, follow it directly.
struct alignas(Buffer::alignment) BufferBlock {
  std::atomic<std::size_t> references = 1;
  /// Zero in a block that only keeps adopted memory alive.
  std::size_t capacity = 0;
  std::shared_ptr<const void> adopted;

  std::byte* bytes() noexcept { return reinterpret_cast<std::byte*>(this + 1); }
};

/// Returns a block with one reference and room for `size` bytes, recycled if possible.
BufferBlock* acquire_block(std::size_t size);

/// Takes back a block that nothing refers to any more. Safe on any thread.
void recycle_block(BufferBlock* block) noexcept;

}  // namespace tagflow::detail
