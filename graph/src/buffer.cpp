#include <tagflow/graph/buffer.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "buffer_block.hpp"

namespace tagflow {

Buffer::Buffer(std::size_t size)
    : block_(detail::acquire_block(size)), bytes_(block_->bytes(), size) {}

Buffer Buffer::copy_of(std::span<const std::byte> bytes) {
  Buffer copy(bytes.size());
  // The ranges algorithm of g++ 12 does not see that these can be moved in bulk.
  std::copy_n(bytes.data(), bytes.size(), copy.block_->bytes());
  return copy;
}

Buffer Buffer::adopt(std::span<const std::byte> bytes, std::shared_ptr<const void> owner) {
  Buffer adopter(0);
  adopter.block_->adopted = std::move(owner);
  adopter.bytes_ = bytes;
  return adopter;
}

Buffer::Buffer(const Buffer& other) noexcept : block_(other.block_), bytes_(other.bytes_) {
  if (block_ != nullptr) {
    block_->references.fetch_add(1, std::memory_order_relaxed);
  }
}

Buffer::Buffer(Buffer&& other) noexcept
    : block_(std::exchange(other.block_, nullptr)), bytes_(std::exchange(other.bytes_, {})) {}

Buffer& Buffer::operator=(Buffer other) noexcept {
  std::swap(block_, other.block_);
  std::swap(bytes_, other.bytes_);
  return *this;
}

Buffer::~Buffer() {
  if (block_ != nullptr && block_->references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    detail::recycle_block(block_);
  }
}

Buffer Buffer::slice(std::size_t offset, std::size_t size) const {
  if (offset > bytes_.size() || size > bytes_.size() - offset) {
    throw std::out_of_range(fmt::format("a slice of {} bytes at {} lies outside a buffer of {}",
                                        size, offset, bytes_.size()));
  }
  Buffer part = *this;
  part.bytes_ = bytes_.subspan(offset, size);
  return part;
}

bool Buffer::operator==(const Buffer& other) const noexcept {
  return std::ranges::equal(bytes_, other.bytes_);
}

std::byte* Buffer::own_bytes() {
  if (empty()) {
    return nullptr;
  }
  const bool adopted = block_->capacity == 0;
  if (adopted || block_->references.load(std::memory_order_acquire) > 1) {
    *this = copy_of(bytes_);
  }
  return block_->bytes() + (bytes_.data() - block_->bytes());
}

}  // namespace tagflow
