#pragma once

#include <boost/context/fiber.hpp>

#include <cstdint>
#include <optional>

#include "dataflow/execution.hpp"
#include "workers/job.hpp"

namespace tagflow::detail {

/// A fiber on which the simulator fires one instruction at a time, so that a kernel can be set
/// aside while virtual time passes.
class VirtualCarrier final : public FiringHost {
 public:
  /// Why the carrier has handed control back.
  struct Pause {
    enum class Kind : std::uint8_t { done, working, blocked, waiting };

    Kind kind = Kind::done;
    Clock::duration duration{};
  };

  VirtualCarrier();
  ~VirtualCarrier();

  void load(Execution& execution, Job job, int worker);
  /// Of the job that was loaded last.
  std::uint32_t run_number() const noexcept { return run_number_; }

  /// Goes on with the loaded instruction. Once it is done, its `effects` must be emptied.
  Pause resume();
  Effects& effects() noexcept { return effects_; }

  /// The one that is running on this thread, if any.
  static VirtualCarrier* current() noexcept;

  void sleep_for(Clock::duration duration) override { pause({Pause::Kind::waiting, duration}); }
  void work_for(Clock::duration duration) { pause({Pause::Kind::working, duration}); }
  void block_for(Clock::duration duration) { pause({Pause::Kind::blocked, duration}); }

  /// What the call waits for is outside the simulation, and so takes no virtual time.
  void call_elsewhere(const std::function<void()>& call) override { call(); }

  Clock::duration processor_time() const override { return processor_time_; }
  void add_processor_time(Clock::duration time) { processor_time_ += time; }

 private:
  void pause(Pause reason);

  Execution* execution_ = nullptr;
  std::optional<Instruction> instruction_;
  std::uint32_t run_number_ = 0;
  Clock::duration processor_time_{};
  Effects effects_;
  Pause pause_;
  /// Whichever of the fiber and its caller is not running.
  boost::context::fiber other_side_;
};

}  // namespace tagflow::detail
