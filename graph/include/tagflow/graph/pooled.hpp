#pragma once

// Memory for what lives about as long as a token. Each thread keeps the blocks that it frees, so
// the steady state takes no lock and allocates nothing. Any thread may free any block.

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

namespace tagflow::detail {

/// Blocks have 32 bytes, times a power of two below this. Larger ones are not kept.
inline constexpr std::size_t block_sizes = 13;

constexpr std::size_t size_class_of(std::size_t bytes) {
  return std::min<std::size_t>(std::bit_width((bytes - 1) / 32), block_sizes);
}

struct FreeBlock {
  FreeBlock* next = nullptr;
};

struct FreeList {
  FreeBlock* first = nullptr;
  /// How many more blocks it may take.
  std::size_t room = 0;
};

struct ThreadBlocks {
  /// By size class. The last has no room, ever.
  std::array<FreeList, block_sizes + 1> lists{};
  /// The boxes that this thread has made, less those that it has freed.
  std::atomic<std::int64_t> boxes = 0;
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadBlocks thread_blocks;

// For when the thread's list is empty, and when it is full.
void* take_distant_block(std::size_t bytes);
void give_surplus_block(void* block, std::size_t bytes) noexcept;

inline void* take_block(std::size_t bytes) {
  FreeList& list = thread_blocks.lists[size_class_of(bytes)];
  FreeBlock* block = list.first;
  if (block == nullptr) [[unlikely]] {
    return take_distant_block(bytes);
  }
  list.first = block->next;
  ++list.room;
  return block;
}

/// `bytes` is what the block was taken for.
inline void give_block(void* block, std::size_t bytes) noexcept {
  FreeList& list = thread_blocks.lists[size_class_of(bytes)];
  if (list.room == 0) [[unlikely]] {
    give_surplus_block(block, bytes);
    return;
  }
  list.first = new (block) FreeBlock{list.first};
  --list.room;
}

inline void count_boxes(std::int64_t change) noexcept {
  std::atomic<std::int64_t>& boxes = thread_blocks.boxes;
  boxes.store(boxes.load(std::memory_order_relaxed) + change, std::memory_order_relaxed);
}

/// How many values lie in boxes in this process. Exact while no run is under way.
std::int64_t boxes_alive();

/// A class that derives from this has its objects in pooled blocks.
struct Pooled {
  // NOLINTBEGIN(misc-new-delete-overloads): the matching delete is the sized one.
  static void* operator new(std::size_t bytes) { return take_block(bytes); }
  static void operator delete(void* block, std::size_t bytes) noexcept { give_block(block, bytes); }
  // NOLINTEND(misc-new-delete-overloads)

  static void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return ::operator new(bytes, alignment);
  }
  static void operator delete(void* block, std::align_val_t alignment) noexcept {
    ::operator delete(block, alignment);
  }
};

template <class T>
struct PoolAllocator {
  using value_type = T;

  PoolAllocator() = default;
  template <class Other>
  PoolAllocator(const PoolAllocator<Other>& /*other*/) noexcept {}

  // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer.
  T* allocate(std::size_t count) { return static_cast<T*>(take_block(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) noexcept {
    give_block(static_cast<void*>(block), count * sizeof(T));
  }
  // NOLINTEND(bugprone-sizeof-expression)

  bool operator==(const PoolAllocator&) const = default;
};

template <class T>
using PooledVector = std::vector<T, PoolAllocator<T>>;

}  // namespace tagflow::detail
