#pragma once

#include <tagflow/graph/offloading.hpp>

#include <utility>

#include "dataflow/firing/firing_host.hpp"

namespace tagflow::detail {

/// For a call that no run is waiting for. It has no deadline, no trace and no stop.
class StandInFiring final : public OffloadingFiring {
 public:
  StandInFiring(Tag tag, Rank rank, FiringHost& host)
      : tag_(std::move(tag)), rank_(rank), host_(host) {}

  Age age() const noexcept override { return tag_.age; }
  Tag tag() const override { return tag_; }
  Rank rank() const noexcept override { return rank_; }
  int worker() const noexcept override { return host_.number(); }
  std::stop_token stop_token() const noexcept override { return {}; }
  std::chrono::nanoseconds time_left() const noexcept override {
    return std::chrono::nanoseconds::max();
  }
  bool is_wanted() const noexcept override { return true; }
  bool is_traced() const noexcept override { return false; }
  void label(std::string_view /*text*/) override {}
  std::shared_ptr<DeviceTrail> device_trail() override { return nullptr; }
  Destination destination_of(std::uint32_t /*output*/) const override { return Destination::host; }

 private:
  void pause(Clock::duration duration) override { host_.sleep_for(duration); }
  void call_elsewhere(const std::function<void()>& call) override { host_.call_elsewhere(call); }
  std::size_t begin_span(std::string_view /*name*/) override { return 0; }
  void end_span(std::size_t /*number*/) noexcept override {}

  Tag tag_;
  Rank rank_;
  FiringHost& host_;
};

}  // namespace tagflow::detail
