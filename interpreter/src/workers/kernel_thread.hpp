#pragma once

namespace tagflow::detail {

/// Marks its thread, while it lives, as one that fires kernels. Such a thread must not wait for a
/// run: it may be the only one that can fire that run's instructions.
class KernelThread {
 public:
  KernelThread() noexcept { marked() = true; }
  KernelThread(const KernelThread&) = delete;
  KernelThread& operator=(const KernelThread&) = delete;
  ~KernelThread() { marked() = false; }

  static bool is_current() noexcept { return marked(); }

 private:
  static bool& marked() noexcept {
    thread_local bool flag = false;
    return flag;
  }
};

}  // namespace tagflow::detail
