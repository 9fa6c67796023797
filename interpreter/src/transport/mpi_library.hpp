#pragma once

#include <mutex>

namespace tagflow::detail {

/// A claim on the process's MPI library.
///
/// The first one starts MPI, unless the host program has. MPI cannot be started twice, so what was
/// started here is finalised only when the process exits.
class MpiLibrary {
 public:
  /// Throws Error if MPI has been finalised.
  MpiLibrary();
  MpiLibrary(const MpiLibrary&) = delete;
  MpiLibrary& operator=(const MpiLibrary&) = delete;
  ~MpiLibrary();

  static bool is_started();

  bool allows_any_thread() const noexcept { return allows_any_thread_; }

  /// To be held around every MPI call: the runtimes of a process share one library.
  [[nodiscard]] static std::unique_lock<std::mutex> lock();

 private:
  bool allows_any_thread_ = false;
};

}  // namespace tagflow::detail
