#include "buffer_block.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <mutex>
#include <new>
#include <vector>

namespace tagflow::detail {
namespace {

/// The allocator reuses smaller blocks well. Larger ones it hands back to the system, and they
/// return as page faults.
constexpr std::size_t smallest_recycled = std::size_t{64} << 10;
constexpr std::size_t most_idle_bytes = std::size_t{256} << 20;
constexpr std::size_t most_idle_blocks = 64;
constexpr std::align_val_t block_alignment{alignof(BufferBlock)};

BufferBlock* allocate(std::size_t capacity) {
  auto* block = new (::operator new(sizeof(BufferBlock) + capacity, block_alignment)) BufferBlock;
  block->capacity = capacity;
  return block;
}

void deallocate(BufferBlock* block) noexcept {
  std::destroy_at(block);
  ::operator delete(block, block_alignment);
}

/// Large blocks that wait to be used again, the most recently used last.
class IdleBlocks {
 public:
  IdleBlocks() { blocks_.reserve(most_idle_blocks + 1); }

  BufferBlock* take(std::size_t capacity) {
    const std::scoped_lock lock(mutex_);
    const auto warmest =
        std::ranges::find(blocks_.rbegin(), blocks_.rend(), capacity, &BufferBlock::capacity);
    if (warmest == blocks_.rend()) {
      return nullptr;
    }
    return remove(std::prev(warmest.base()));
  }

  void keep(BufferBlock* block) noexcept {
    const std::scoped_lock lock(mutex_);
    blocks_.push_back(block);
    bytes_ += block->capacity;
    while (bytes_ > most_idle_bytes || blocks_.size() > most_idle_blocks) {
      deallocate(remove(blocks_.begin()));
    }
  }

 private:
  BufferBlock* remove(std::vector<BufferBlock*>::iterator position) noexcept {
    BufferBlock* block = *position;
    blocks_.erase(position);
    bytes_ -= block->capacity;
    return block;
  }

  std::mutex mutex_;
  std::vector<BufferBlock*> blocks_;
  std::size_t bytes_ = 0;
};

IdleBlocks& idle_blocks() {
  // Never destroyed: a Buffer with static storage may be released after it would be.
  static auto* const blocks = new IdleBlocks;
  return *blocks;
}

}  // namespace

BufferBlock* acquire_block(std::size_t size) {
  if (size < smallest_recycled) {
    return allocate(size);
  }
  if (size > PTRDIFF_MAX / 2) {
    throw std::bad_alloc();
  }
  // Four sizes to each power of two, so that nearly equal requests share blocks.
  const std::size_t below_step = (std::bit_floor(size) / 4) - 1;
  const std::size_t capacity = (size + below_step) & ~below_step;
  if (BufferBlock* block = idle_blocks().take(capacity)) {
    block->references.store(1, std::memory_order_relaxed);
    return block;
  }
  return allocate(capacity);
}

void recycle_block(BufferBlock* block) noexcept {
  if (block->capacity < smallest_recycled) {
    deallocate(block);
  } else {
    idle_blocks().keep(block);
  }
}

}  // namespace tagflow::detail
