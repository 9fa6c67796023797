#include "arrays/memory_pool.hpp"

#include <algorithm>
#include <utility>

#include "arrays/storage.hpp"
#include "model/refusal.hpp"

namespace tagflow::opencl::detail {
namespace {

/// Some are kept for a second reader on the device, which may be ages behind the first.
bool are_too_many_duplicates(std::size_t count, std::size_t bytes) {
  constexpr std::size_t usual_bytes = std::size_t{64} << 20;
  return count > 256 || (count > 4 && bytes > usual_bytes);
}

void leave_device(const std::weak_ptr<Storage>& storage) {
  if (const std::shared_ptr<Storage> alive = storage.lock()) {
    alive->leave_device();
  }
}

}  // namespace

void check_buffer_limit(const Device& device, std::size_t bytes, std::string_view subject) {
  if (bytes > device.info().largest_buffer_bytes) {
    refuse("\"{}\" needs {} bytes, but a buffer on {} can have at most {}; use smaller items",
           subject, bytes, device.info().name, device.info().largest_buffer_bytes);
  }
}

MemoryPool::MemoryPool(Device& device, std::string port, ElementType type)
    : device_(device), port_(std::move(port)), type_(type) {}

MemoryPool::~MemoryPool() {
  std::ranges::for_each(duplicates_, leave_device, &Duplicate::storage);
}

MemoryPool::Taken MemoryPool::take(const Shape& shape) {
  if (cl::Buffer spare = take_spare(shape); spare.get() != nullptr) {
    return {lend({shape, std::move(spare)}), false};
  }
  const std::size_t bytes = element_count(shape) * element_bytes(type_);
  check_buffer_limit(device_, bytes, port_);
  // OpenCL has no empty buffers.
  const cl::Buffer buffer(device_.context(), CL_MEM_READ_WRITE, std::max<std::size_t>(bytes, 1));
  return {lend({shape, buffer}), true};
}

cl::Buffer MemoryPool::take_spare(const Shape& shape) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(spares_.rbegin(), spares_.rend(), shape, &Spare::shape);
  if (found != spares_.rend()) {
    cl::Buffer buffer = std::move(found->buffer);
    spares_.erase(std::next(found).base());
    return buffer;
  }
  // So there are never more buffers than were once in use together.
  if (!spares_.empty()) {
    spares_.erase(spares_.begin());
  }
  return {};
}

DeviceMemory MemoryPool::lend(Spare spare) {
  const auto give_back = [pool = weak_from_this()](Spare* lent) {
    const std::unique_ptr<Spare> owned(lent);
    if (const std::shared_ptr<MemoryPool> alive = pool.lock()) {
      const std::scoped_lock lock(alive->mutex_);
      alive->spares_.push_back(std::move(*owned));
    }
  };
  const std::shared_ptr<Spare> lent(new Spare(std::move(spare)), give_back);
  return {lent, &lent->buffer};
}

void MemoryPool::note_duplicate(const std::shared_ptr<Storage>& storage) {
  std::vector<std::weak_ptr<Storage>> leaving;
  std::unique_lock lock(mutex_);
  std::erase_if(duplicates_, [](const Duplicate& one) { return one.storage.expired(); });
  duplicates_.push_back({storage, storage->bytes()});
  std::size_t bytes = 0;
  for (const Duplicate& duplicate : duplicates_) {
    bytes += duplicate.bytes;
  }
  for (; are_too_many_duplicates(duplicates_.size(), bytes); duplicates_.pop_front()) {
    bytes -= duplicates_.front().bytes;
    leaving.push_back(duplicates_.front().storage);
  }
  lock.unlock();
  std::ranges::for_each(leaving, leave_device);
}

}  // namespace tagflow::opencl::detail
