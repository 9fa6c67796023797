#include "text/standard_streams.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <iostream>
#include <string>

#include "transport/launcher.hpp"

namespace tagflow::detail {

void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) {
      // It gets the lowest free number, and is open in the direction that is of no use.
      ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

void flush_standard_streams() {
  std::cout.flush();
  std::fflush(nullptr);
}

void write_to_standard_error(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void tell_user(std::string_view message) {
  write_to_standard_error(fmt::format("tagflow: {}\n", message));
}

bool standard_error_is_terminal() {
  if (!find_launch()) {
    return isatty(STDERR_FILENO) != 0;
  }
  // A rank's standard error is a pipe to the launcher, which passes it on to its own.
  std::error_code ignored;
  const std::string launchers_own =
      std::filesystem::read_symlink(fmt::format("/proc/{}/fd/2", getppid()), ignored);
  return std::filesystem::is_fifo("/proc/self/fd/2", ignored) &&
         (launchers_own.starts_with("/dev/pts/") || launchers_own.starts_with("/dev/tty"));
}

}  // namespace tagflow::detail
