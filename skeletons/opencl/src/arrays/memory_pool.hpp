#pragma once

#include <tagflow/skeletons/opencl/element.hpp>
#include <tagflow/skeletons/opencl/shape.hpp>

#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "device/device.hpp"

namespace tagflow::opencl::detail {

class Storage;

/// It goes back to its pool with its last handle, so whoever enqueues a use of it keeps one.
using DeviceMemory = std::shared_ptr<const cl::Buffer>;

/// Throws std::runtime_error, naming `subject`, if one buffer of the device cannot hold so much.
void check_buffer_limit(const Device& device, std::size_t bytes, std::string_view subject);

/// The device memory of one port of one node. No other port gets it, so a kernel can find nothing
/// in its outputs that it has not written itself. Thread-safe.
class MemoryPool : public std::enable_shared_from_this<MemoryPool> {
 public:
  MemoryPool(Device& device, std::string port, ElementType type);
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool();

  Device& device() const noexcept { return device_; }
  const std::string& port() const noexcept { return port_; }

  struct Taken {
    DeviceMemory memory;
    /// If not, it has last held an array of the same shape.
    bool is_new = false;
  };

  Taken take(const Shape& shape);

  /// Notes that `storage` has its elements on the host too. A program may keep any number of
  /// arrays, so only the latest of these keep their memory here, and none beyond the run. Call it
  /// with no Storage locked.
  void note_duplicate(const std::shared_ptr<Storage>& storage);

 private:
  struct Spare {
    Shape shape;
    cl::Buffer buffer;
  };

  struct Duplicate {
    std::weak_ptr<Storage> storage;
    std::size_t bytes;
  };

  cl::Buffer take_spare(const Shape& shape);
  DeviceMemory lend(Spare spare);

  Device& device_;
  std::string port_;
  ElementType type_;

  std::mutex mutex_;
  /// The one that was used last is at the end.
  std::vector<Spare> spares_;
  std::deque<Duplicate> duplicates_;
};

}  // namespace tagflow::opencl::detail
