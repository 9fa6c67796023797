#pragma once

#include <tagflow/interpreter/report.hpp>

#include <memory>

namespace tagflow {

namespace detail {
class HostedRun;
class RunTicket;
}  // namespace detail

/// A program that has been started. Destroying it before the end cancels it and waits.
class [[nodiscard]] Run {
 public:
  /// For the library's own use.
  explicit Run(std::shared_ptr<detail::RunTicket> ticket) noexcept;
  Run(Run&& other) noexcept = default;
  Run& operator=(Run&& other) noexcept;
  ~Run();

  /// Returns once the run has ended on all ranks and this rank has destroyed its kernels and
  /// values. Throws the run's Error if it failed. May be called again, but not inside a kernel.
  Report wait();

  /// Stops the sources; the ages in flight finish. Returns at once. Any thread of any one rank
  /// may call it, a kernel's too.
  void cancel();

 private:
  friend detail::HostedRun;

  std::shared_ptr<detail::RunTicket> ticket_;
};

}  // namespace tagflow
