#include <tagflow/graph/read.hpp>

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <tagflow/graph/open_file.hpp>

#include <array>
#include <cerrno>

namespace tagflow {
namespace {

using detail::FileDescriptor;
using detail::throw_errno;

/// Also true where a read would fail at once.
bool is_ready(int descriptor) {
  pollfd watched{descriptor, POLLIN, 0};
  return descriptor < 0 || ::poll(&watched, 1, 0) > 0;
}

/// May return early.
void wait_for_either(int descriptor, const std::stop_token& stop) {
  const FileDescriptor alarm(::eventfd(0, EFD_CLOEXEC));
  const std::stop_callback on_stop(stop, [&alarm] { ::eventfd_write(alarm.number(), 1); });
  std::array<pollfd, 2> watched{{{descriptor, POLLIN, 0}, {alarm.number(), POLLIN, 0}}};
  if (::poll(watched.data(), watched.size(), -1) < 0 && errno != EINTR) {
    throw_errno();
  }
}

}  // namespace

std::optional<std::size_t> read_some(int descriptor, std::span<std::byte> bytes,
                                     const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    if (!is_ready(descriptor)) {
      wait_for_either(descriptor, stop);
    } else if (const ssize_t count = ::read(descriptor, bytes.data(), bytes.size()); count >= 0) {
      return static_cast<std::size_t>(count);
    } else if (errno != EINTR && errno != EAGAIN) {
      throw_errno();
    }
  }
  return std::nullopt;
}

}  // namespace tagflow
