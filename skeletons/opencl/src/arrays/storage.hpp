#pragma once

#include <tagflow/skeletons/opencl/any_array.hpp>

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "arrays/memory_pool.hpp"
#include "device/commands.hpp"

namespace tagflow::opencl::detail {

/// An array's elements on a device.
struct Replica {
  Device* device = nullptr;
  DeviceMemory memory{};
  /// They are there once this is complete. Null if they always were.
  cl::Event ready{};
};

/// The elements of one array, wherever they are. It makes each copy once, however many want it.
/// Thread-safe, and never locked during a wait.
class Storage : public std::enable_shared_from_this<Storage> {
 public:
  explicit Storage(Buffer elements);
  /// For the result of a launch, whose download is traced on `trail`.
  Storage(Replica replica, std::size_t bytes, MemoryPool& pool, std::shared_ptr<DeviceTrail> trail);

  std::size_t bytes() const noexcept { return bytes_; }
  bool is_on_host() const;

  /// Waits through `firing`, if there is one.
  const Buffer& on_host(Firing* firing);
  /// Adds a download to `commands`, unless there has been one. One that must wait for its launch
  /// needs an `own_queue`.
  void begin_download(Commands& commands, const cl::CommandQueue* own_queue = nullptr);

  /// On the device of `pool`. Adds any upload that this takes to `commands`.
  Replica on_device(MemoryPool& pool, const Shape& shape, const cl::CommandQueue& queue,
                    Commands& commands);

  /// Gives up the device's copy, if there is or will be one on the host.
  void leave_device();

 private:
  std::optional<Replica> replica_on(const Device& device) const;
  Replica upload(MemoryPool& pool, const Shape& shape, const cl::CommandQueue& queue,
                 Commands& commands);

  std::size_t bytes_;
  // Where it was made, if on a device.
  std::weak_ptr<MemoryPool> pool_;
  std::string port_;
  std::shared_ptr<DeviceTrail> trail_;

  mutable std::mutex mutex_;
  Replica replica_;
  /// Once set, it stays, and is filled when `download_` is null or complete.
  std::optional<Buffer> host_;
  cl::Event download_;
};

/// The library's own way into an AnyArray.
struct ArrayAccess {
  static std::shared_ptr<Storage> storage(const AnyArray& array);
  static AnyArray array(ElementType type, const Shape& shape, std::shared_ptr<Storage> storage);
};

}  // namespace tagflow::opencl::detail
