#pragma once

#include <tagflow/skeletons/opencl/flow_model.hpp>

#include <chrono>
#include <cstddef>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

namespace tagflow::opencl::detail {

/// Gives each item of one node to the body that is expected to be done with it first. The device
/// does one item at a time, so the CPU gets those that would queue for too long. Thread-safe.
class Arbiter {
 public:
  using Clock = std::chrono::steady_clock;

  struct Ruling {
    Processor processor = Processor::opencl;
    /// Items are compared with those of about their size.
    int size_class = 0;
    Clock::time_point start;
  };

  /// `size` is any measure of the item's work. Each ruling must be followed by `conclude`.
  Ruling rule(double size, Clock::time_point now);
  /// With no time if the body has failed.
  void conclude(const Ruling& ruling, std::optional<Clock::time_point> done);

 private:
  struct Record {
    /// The latest few.
    std::deque<Clock::duration> times;
    int items_begun = 0;
    /// What the other body has taken since this one last had an item.
    Clock::duration passed_over{};
  };

  struct Contest {
    Record device;
    Record cpu;
  };

  static Clock::duration usual_time(const Record& record);
  static bool deserves_another_try(const Record& record);
  Processor choose(const Contest& contest) const;

  std::mutex mutex_;
  std::map<int, Contest> contests_;
  int items_on_device_ = 0;
  Clock::time_point device_last_done_;
};

}  // namespace tagflow::opencl::detail
