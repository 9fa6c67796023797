#pragma once

#include <sys/mman.h>
#include <boost/context/stack_context.hpp>

#include <cstddef>
#include <new>

namespace tagflow::detail {

/// A Boost.Context stack allocator. Boost's own protects a single page, which a function with large
/// locals steps right over.
class GuardedStack {
 public:
  static constexpr std::size_t guard_bytes = std::size_t{64} << 10;

  explicit GuardedStack(std::size_t bytes)
      : mapped_bytes_(((bytes + guard_bytes - 1) / guard_bytes * guard_bytes) + guard_bytes) {}

  boost::context::stack_context allocate() const {
    void* lowest = mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (lowest == MAP_FAILED) {
      throw std::bad_alloc();
    }
    if (mprotect(lowest, guard_bytes, PROT_NONE) != 0) {
      munmap(lowest, mapped_bytes_);
      throw std::bad_alloc();
    }
    // A huge page would make each waiting kernel hold 2 MiB.
    madvise(lowest, mapped_bytes_, MADV_NOHUGEPAGE);
    boost::context::stack_context stack;
    stack.size = mapped_bytes_;
    stack.sp = static_cast<std::byte*>(lowest) + mapped_bytes_;
    return stack;
  }

  static void deallocate(boost::context::stack_context& stack) noexcept {
    munmap(static_cast<std::byte*>(stack.sp) - stack.size, stack.size);
  }

 private:
  std::size_t mapped_bytes_;
};

}  // namespace tagflow::detail
