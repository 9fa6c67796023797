#pragma once

#include <atomic>

namespace tagflow::detail {

/// While one lives, `open_output` opens /dev/null in place of any file. A replay must not touch
/// what its job has written.
class OutputDiversion {
 public:
  OutputDiversion() noexcept { ++count(); }
  OutputDiversion(const OutputDiversion&) = delete;
  OutputDiversion& operator=(const OutputDiversion&) = delete;
  ~OutputDiversion() { --count(); }

  static bool is_on() noexcept { return count() > 0; }

 private:
  static std::atomic<int>& count() noexcept {
    static std::atomic<int> diversions = 0;
    return diversions;
  }
};

}  // namespace tagflow::detail
