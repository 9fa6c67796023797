// Stands in for five functions of the C library, and gives a MockCamera the calls that concern it.
// Every other call goes on to a twin of the function, which has another name.

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <span>

#include "mock_camera.hpp"

namespace tagflow::testing {

// The labels give the linker's names, and so avoid a clash with the C library's declarations.
// NOLINTBEGIN(misc-use-internal-linkage): the callers know these by their labels.
int mock_stat(const char* path, struct stat* status) asm("stat");
int mock_open(const char* path, int flags, ...) asm("open");
int mock_ioctl(int descriptor, unsigned long request, ...) asm("ioctl");
int mock_poll(pollfd* watched, nfds_t count, int milliseconds) asm("poll");
void* mock_mmap(void* address, std::size_t size, int protection, int flags, int descriptor,
                off_t offset) asm("mmap");
// NOLINTEND(misc-use-internal-linkage)

int mock_stat(const char* path, struct stat* status) {
  const int result = ::fstatat(AT_FDCWD, path, status, 0);
  if (result == 0 && MockCamera::at(path) != nullptr) {
    status->st_mode = S_IFCHR | 0660;
    status->st_rdev = makedev(81, 0);
  }
  return result;
}

int mock_open(const char* path, int flags, ...) {
  std::va_list arguments;
  va_start(arguments, flags);
  const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(arguments, mode_t) : 0;
  va_end(arguments);
  const MockCamera* camera = MockCamera::at(path);
  if (camera != nullptr && camera->is_forbidden()) {
    errno = EACCES;
    return -1;
  }
  return ::openat(AT_FDCWD, path, flags, mode);
}

int mock_ioctl(int descriptor, unsigned long request, ...) {
  std::va_list arguments;
  va_start(arguments, request);
  void* argument = va_arg(arguments, void*);
  va_end(arguments);
  MockCamera* camera = MockCamera::behind(descriptor);
  if (camera == nullptr) {
    return static_cast<int>(::syscall(SYS_ioctl, descriptor, request, argument));
  }
  errno = camera->answer(request, argument);
  return errno == 0 ? 0 : -1;
}

int mock_poll(pollfd* watched, nfds_t count, int milliseconds) {
  const timespec limit{milliseconds / 1000, (milliseconds % 1000) * 1'000'000L};
  const int result = ::ppoll(watched, count, milliseconds < 0 ? nullptr : &limit, nullptr);
  for (pollfd& entry : std::span(watched, count)) {
    const MockCamera* camera = MockCamera::behind(entry.fd);
    if (camera != nullptr && camera->has_failed()) {
      entry.revents = POLLERR;
    }
  }
  return result;
}

void* mock_mmap(void* address, std::size_t size, int protection, int flags, int descriptor,
                off_t offset) {
  const MockCamera* camera = MockCamera::behind(descriptor);
  const int file = camera != nullptr ? camera->memory() : descriptor;
  return ::mmap64(address, size, protection, flags, file, offset);
}

}  // namespace tagflow::testing
