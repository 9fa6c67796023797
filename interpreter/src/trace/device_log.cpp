#include "trace/device_log.hpp"

#include <utility>

namespace tagflow::detail {

class DeviceLog::Trail final : public DeviceTrail {
 public:
  Trail(std::shared_ptr<DeviceLog> log, NodeId node, Age age)
      : log_(std::move(log)), node_(node), age_(age) {}

  void add(const DeviceWork& work) override { log_->add(node_, age_, work); }

 private:
  std::shared_ptr<DeviceLog> log_;
  NodeId node_;
  Age age_;
};

std::shared_ptr<DeviceTrail> DeviceLog::trail_of(NodeId node, Age age) {
  return std::make_shared<Trail>(shared_from_this(), node, age);
}

void DeviceLog::close() {
  const std::scoped_lock lock(mutex_);
  traffic_ = nullptr;
}

void DeviceLog::add(NodeId node, Age age, const DeviceWork& work) {
  const std::scoped_lock lock(mutex_);
  if (traffic_ != nullptr) {
    traffic_->add_device_work(node, age, work);
  }
}

}  // namespace tagflow::detail
