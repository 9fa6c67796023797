#include "mock_camera.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

#include "support/files.hpp"

namespace tagflow::testing {
namespace {

constexpr std::uint32_t buffer_size = 1 << 16;

/// Fewer than a reader is likely to ask for, as a driver is free to decide.
constexpr std::uint32_t most_buffers = 3;

std::atomic<MockCamera*> living = nullptr;
struct stat living_status;

MockCamera* camera_with(const struct stat& status) {
  MockCamera* camera = living;
  const bool is_same = camera != nullptr && status.st_dev == living_status.st_dev &&
                       status.st_ino == living_status.st_ino;
  return is_same ? camera : nullptr;
}

}  // namespace

MockCamera::MockCamera(const Settings& settings)
    : settings_(settings), memory_(::memfd_create("mock-camera", MFD_CLOEXEC)) {
  REQUIRE(::ftruncate(memory_, off_t{most_buffers} * buffer_size) == 0);
  REQUIRE(::mkfifo(path().c_str(), 0600) == 0);
  fifo_ = ::open(path().c_str(), O_RDWR | O_CLOEXEC);
  REQUIRE(::stat(path().c_str(), &living_status) == 0);
  living = this;
}

MockCamera::~MockCamera() {
  living = nullptr;
  ::close(fifo_);
  ::close(memory_);
}

void MockCamera::send(const std::string& bytes, std::uint32_t flags) {
  REQUIRE(bytes.size() <= buffer_size);
  const std::scoped_lock lock(mutex_);
  captures_.push_back({bytes, flags});
  REQUIRE(::write(fifo_, "f", 1) == 1);
}

void MockCamera::fail(int error) {
  const std::scoped_lock lock(mutex_);
  failure_ = error;
  REQUIRE(::write(fifo_, "e", 1) == 1);
}

bool MockCamera::is_in_use() const {
  const auto is_another_user = [this](const std::filesystem::directory_entry& entry) {
    const int descriptor = std::stoi(entry.path().filename());
    return descriptor != fifo_ && behind(descriptor) == this;
  };
  const bool is_mapped = read_file("/proc/self/maps").find("mock-camera") != std::string::npos;
  return is_mapped ||
         std::ranges::any_of(std::filesystem::directory_iterator("/proc/self/fd"), is_another_user);
}

MockCamera* MockCamera::at(const char* path) {
  struct stat status{};
  return ::fstatat(AT_FDCWD, path, &status, 0) == 0 ? camera_with(status) : nullptr;
}

MockCamera* MockCamera::behind(int descriptor) {
  struct stat status{};
  return descriptor >= 0 && ::fstat(descriptor, &status) == 0 ? camera_with(status) : nullptr;
}

bool MockCamera::has_failed() const {
  const std::scoped_lock lock(mutex_);
  return failure_ != 0;
}

int MockCamera::answer(unsigned long request, void* argument) {
  const std::scoped_lock lock(mutex_);
  if (failure_ != 0) {
    return failure_;
  }
  switch (request) {
    case VIDIOC_QUERYCAP:
      return describe(*static_cast<v4l2_capability*>(argument));
    case VIDIOC_G_FMT:
      return describe(*static_cast<v4l2_format*>(argument));
    case VIDIOC_G_PARM:
      return describe(*static_cast<v4l2_streamparm*>(argument));
    case VIDIOC_QUERYBUF:
      return describe(*static_cast<v4l2_buffer*>(argument));
    case VIDIOC_REQBUFS:
      return grant(*static_cast<v4l2_requestbuffers*>(argument));
    case VIDIOC_QBUF:
      return enqueue(*static_cast<v4l2_buffer*>(argument));
    case VIDIOC_DQBUF:
      return dequeue(*static_cast<v4l2_buffer*>(argument));
    case VIDIOC_STREAMON:
      return start(*static_cast<int*>(argument));
    default:
      return ENOTTY;
  }
}

int MockCamera::describe(v4l2_capability& capability) const {
  capability.device_caps = settings_.capabilities;
  capability.capabilities =
      V4L2_CAP_DEVICE_CAPS | V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_META_CAPTURE | V4L2_CAP_STREAMING;
  return settings_.capabilities == 0 ? ENOTTY : 0;
}

int MockCamera::describe(v4l2_format& format) const {
  format.fmt.pix = settings_.pixels;
  return format.type == V4L2_BUF_TYPE_VIDEO_CAPTURE ? 0 : EINVAL;
}

int MockCamera::describe(v4l2_streamparm& parameters) const {
  if (settings_.period.denominator == 0) {
    return ENOTTY;
  }
  parameters.parm.capture.timeperframe = settings_.period;
  return parameters.type == V4L2_BUF_TYPE_VIDEO_CAPTURE ? 0 : EINVAL;
}

int MockCamera::describe(v4l2_buffer& buffer) const {
  buffer.length = buffer_size;
  buffer.m.offset = buffer.index * buffer_size;
  return knows(buffer) ? 0 : EINVAL;
}

int MockCamera::grant(v4l2_requestbuffers& buffers) {
  if (settings_.is_busy) {
    return EBUSY;
  }
  if (buffers.type != V4L2_BUF_TYPE_VIDEO_CAPTURE || buffers.memory != V4L2_MEMORY_MMAP) {
    return EINVAL;
  }
  granted_ = std::min(buffers.count, most_buffers);
  buffers.count = granted_;
  return 0;
}

int MockCamera::enqueue(const v4l2_buffer& buffer) {
  if (!knows(buffer) || std::ranges::count(queued_, buffer.index) != 0) {
    return EINVAL;
  }
  queued_.push_back(buffer.index);
  return 0;
}

int MockCamera::dequeue(v4l2_buffer& buffer) {
  if (!is_streaming_ || !knows(buffer) || queued_.empty()) {
    return EINVAL;
  }
  if (captures_.empty()) {
    return EAGAIN;
  }
  const Capture capture = captures_.front();
  captures_.pop_front();
  buffer.index = queued_.front();
  queued_.pop_front();
  buffer.bytesused = static_cast<std::uint32_t>(capture.bytes.size());
  buffer.flags = capture.flags;
  describe(buffer);
  char signal = 0;
  const bool is_done =
      ::read(fifo_, &signal, 1) == 1 &&
      ::pwrite(memory_, capture.bytes.data(), buffer.bytesused, buffer.m.offset) >= 0;
  return is_done ? 0 : EIO;
}

int MockCamera::start(int type) {
  is_streaming_ = type == V4L2_BUF_TYPE_VIDEO_CAPTURE && granted_ > 0;
  return is_streaming_ ? 0 : EINVAL;
}

bool MockCamera::knows(const v4l2_buffer& buffer) const {
  return buffer.type == V4L2_BUF_TYPE_VIDEO_CAPTURE && buffer.memory == V4L2_MEMORY_MMAP &&
         buffer.index < granted_;
}

}  // namespace tagflow::testing
