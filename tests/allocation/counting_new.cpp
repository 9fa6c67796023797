#include "allocation/counting_new.hpp"

#include <cstdlib>
#include <new>

namespace {

thread_local std::uint64_t allocations = 0;

void* counted(void* block) {
  ++allocations;
  if (block == nullptr) {
    throw std::bad_alloc();
  }
  return block;
}

}  // namespace

std::uint64_t tagflow::testing::allocations_of_this_thread() {
  return allocations;
}

// The forms for arrays, and those that do not throw, call these.

void* operator new(std::size_t bytes) {
  return counted(std::malloc(bytes + 1));
}

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  const auto step = static_cast<std::size_t>(alignment);
  return counted(std::aligned_alloc(step, ((bytes / step) + 1) * step));
}

void operator delete(void* block) noexcept {
  std::free(block);
}

void operator delete(void* block, std::size_t /*bytes*/) noexcept {
  std::free(block);
}

void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}

void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}
