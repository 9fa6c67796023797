#include "arrays/storage.hpp"

#include <utility>
#include <vector>

namespace tagflow::opencl::detail {

Storage::Storage(Buffer elements) : bytes_(elements.size()), host_(std::move(elements)) {}

Storage::Storage(Replica replica, std::size_t bytes, MemoryPool& pool,
                 std::shared_ptr<DeviceTrail> trail)
    : bytes_(bytes),
      pool_(pool.weak_from_this()),
      port_(pool.port()),
      trail_(std::move(trail)),
      replica_(std::move(replica)),
      host_(bytes == 0 ? std::optional(Buffer()) : std::nullopt) {}

bool Storage::is_on_host() const {
  const std::scoped_lock lock(mutex_);
  return host_ && (download_.get() == nullptr ||
                   download_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE);
}

const Buffer& Storage::on_host(Firing* firing) {
  if (!is_on_host()) {
    Commands commands(firing, trail_);
    begin_download(commands);
    // It may be another reader's. Once begun, it is never replaced.
    await({download_}, firing);
    commands.finish();
  }
  return *host_;  // NOLINT(bugprone-unchecked-optional-access): a download has set it.
}

void Storage::begin_download(Commands& commands, const cl::CommandQueue* own_queue) {
  std::unique_lock lock(mutex_);
  if (host_) {
    return;
  }
  Buffer elements(bytes_);
  const cl::CommandQueue& queue =
      own_queue != nullptr ? *own_queue : replica_.device->reading_queue();
  const std::vector after =
      replica_.ready.get() != nullptr ? std::vector{replica_.ready} : std::vector<cl::Event>();
  commands.keep(replica_.memory);
  commands.keep(shared_from_this());
  download_ = commands.add({*replica_.device, DeviceAction::download, port_, bytes_},
                           [&](cl::Event* event) {
                             queue.enqueueReadBuffer(*replica_.memory, CL_FALSE, 0, bytes_,
                                                     elements.edit().data(), &after, event);
                           });
  host_ = std::move(elements);
  queue.flush();
  lock.unlock();
  if (const std::shared_ptr<MemoryPool> pool = pool_.lock()) {
    pool->note_duplicate(shared_from_this());
  } else {
    leave_device();
  }
}

Replica Storage::on_device(MemoryPool& pool, const Shape& shape, const cl::CommandQueue& queue,
                           Commands& commands) {
  if (std::optional<Replica> replica = replica_on(pool.device())) {
    return std::move(*replica);
  }
  // It may lie on another device.
  on_host(commands.firing());
  return upload(pool, shape, queue, commands);
}

std::optional<Replica> Storage::replica_on(const Device& device) const {
  const std::scoped_lock lock(mutex_);
  return replica_.device == &device ? std::optional(replica_) : std::nullopt;
}

Replica Storage::upload(MemoryPool& pool, const Shape& shape, const cl::CommandQueue& queue,
                        Commands& commands) {
  std::unique_lock lock(mutex_);
  if (replica_.device == &pool.device()) {
    return replica_;
  }
  Replica replica{.device = &pool.device(), .memory = pool.take(shape).memory};
  if (host_ && bytes_ > 0) {
    const std::byte* elements = host_->view().data();
    commands.keep(replica.memory);
    commands.keep(shared_from_this());
    replica.ready = commands.add(
        {pool.device(), DeviceAction::upload, pool.port(), bytes_}, [&](cl::Event* event) {
          queue.enqueueWriteBuffer(*replica.memory, CL_FALSE, 0, bytes_, elements, nullptr, event);
        });
    queue.flush();
  }
  const Replica elsewhere = std::exchange(replica_, replica);
  lock.unlock();
  pool.note_duplicate(shared_from_this());
  return replica;
}

void Storage::leave_device() {
  // Its memory may be the last thing to hold its pool, whose end comes back here.
  Replica left;
  const std::scoped_lock lock(mutex_);
  if (host_) {
    left = std::exchange(replica_, {});
  }
}

}  // namespace tagflow::opencl::detail
