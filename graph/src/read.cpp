#include <tagflow/graph/read.hpp>

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace tagflow {
namespace {

[[noreturn]] void throw_errno() {
  throw std::system_error(errno, std::generic_category());
}

/// A descriptor that becomes readable when it is raised.
class Alarm {
 public:
  Alarm() : descriptor_(::eventfd(0, EFD_CLOEXEC)) {
    if (descriptor_ < 0) {
      throw_errno();
    }
  }

  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  ~Alarm() { ::close(descriptor_); }

  int descriptor() const noexcept { return descriptor_; }
  void raise() const noexcept { ::eventfd_write(descriptor_, 1); }

 private:
  int descriptor_;
};

/// Also true where a read would fail at once.
bool is_ready(int descriptor) {
  pollfd watched{descriptor, POLLIN, 0};
  return descriptor < 0 || ::poll(&watched, 1, 0) > 0;
}

/// May return early.
void wait_for_either(int descriptor, const std::stop_token& stop) {
  const Alarm alarm;
  const std::stop_callback on_stop(stop, [&alarm] { alarm.raise(); });
  std::array<pollfd, 2> watched{{{descriptor, POLLIN, 0}, {alarm.descriptor(), POLLIN, 0}}};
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
