#include "camera/capture_device.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "ffmpeg/log_capture.hpp"

namespace tagflow::media::detail {
namespace {

/// Enough to bridge a late read. More would only make the frames of a slow reader older.
constexpr std::uint32_t buffer_count = 4;

[[noreturn]] void throw_device_error(int error) {
  switch (error) {
    case EBUSY:
      throw std::runtime_error("the camera is busy; close the program that is using it");
    case EACCES:
    case EPERM:
      throw std::runtime_error(
          "permission to use the camera is denied; join the device's group, usually \"video\"");
    case ENODEV:
    case ENXIO:
      throw std::runtime_error("the camera is unplugged");
    default:
      throw std::runtime_error(
          fmt::format("the camera has failed ({})", std::generic_category().message(error)));
  }
}

int open_device(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) {
    throw_device_error(errno);
  }
  return descriptor;
}

/// Returns 0, or else the error's number.
int try_request(const FileDescriptor& device, unsigned long code, void* argument) {
  while (::ioctl(device.number(), code, argument) < 0) {
    if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

void request(const FileDescriptor& device, unsigned long code, void* argument) {
  if (const int error = try_request(device, code, argument); error != 0) {
    throw_device_error(error);
  }
}

void check_capabilities(const FileDescriptor& device) {
  v4l2_capability answer{};
  const int error = try_request(device, VIDIOC_QUERYCAP, &answer);
  // A part of a camera, such as its sensor, does not know the request.
  if (error != 0 && error != ENOTTY) {
    throw_device_error(error);
  }
  // `capabilities` is the sum over all of a camera's devices, of which one may give only metadata.
  const bool has_own = (answer.capabilities & V4L2_CAP_DEVICE_CAPS) != 0;
  const std::uint32_t offered = has_own ? answer.device_caps : answer.capabilities;
  constexpr std::uint32_t needed = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
  if ((offered & needed) != needed) {
    throw std::runtime_error(
        "it is a video device, but does not capture as a webcam does; a camera often has several "
        "devices, so try its first");
  }
}

v4l2_buffer mapped_buffer(std::uint32_t index = 0) {
  v4l2_buffer buffer{};
  buffer.index = index;
  buffer.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  buffer.memory = V4L2_MEMORY_MMAP;
  return buffer;
}

/// May return early. Returns false if the device is in a state of error.
bool wait_for_frame(const FileDescriptor& device, const std::stop_token& stop) {
  const FileDescriptor alarm(::eventfd(0, EFD_CLOEXEC));
  const std::stop_callback on_stop(stop, [&alarm] { ::eventfd_write(alarm.number(), 1); });
  std::array<pollfd, 2> watched{{{device.number(), POLLIN, 0}, {alarm.number(), POLLIN, 0}}};
  if (::poll(watched.data(), watched.size(), -1) < 0 && errno != EINTR) {
    throw_device_error(errno);
  }
  return (watched[0].revents & (POLLERR | POLLHUP)) == 0;
}

}  // namespace

CaptureDevice::CaptureDevice(const std::filesystem::path& path) : file_(open_device(path)) {
  check_capabilities(file_);
}

v4l2_pix_format CaptureDevice::pixels() const {
  v4l2_format format{};
  format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  request(file_, VIDIOC_G_FMT, &format);
  return format.fmt.pix;
}

AVRational CaptureDevice::frame_rate() const {
  v4l2_streamparm parameters{};
  parameters.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  try_request(file_, VIDIOC_G_PARM, &parameters);  // A driver need not offer this.
  const v4l2_fract period = parameters.parm.capture.timeperframe;
  return {static_cast<int>(period.denominator), static_cast<int>(period.numerator)};
}

void CaptureDevice::start() {
  v4l2_requestbuffers buffers{};
  buffers.count = buffer_count;
  buffers.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  buffers.memory = V4L2_MEMORY_MMAP;
  request(file_, VIDIOC_REQBUFS, &buffers);
  // The driver may have granted another number.
  for (std::uint32_t index = 0; index < buffers.count; ++index) {
    add_buffer(index);
  }
  request(file_, VIDIOC_STREAMON, &buffers.type);
}

Owned<AVPacket> CaptureDevice::next_packet(const std::stop_token& stop) {
  bool is_healthy = true;
  while (!stop.stop_requested()) {
    v4l2_buffer buffer = mapped_buffer();
    const int error = try_request(file_, VIDIOC_DQBUF, &buffer);
    if (error == 0) {
      // With a copy, no number of frames in flight can leave the driver without buffers.
      Owned<AVPacket> packet = copy_of(buffer);
      request(file_, VIDIOC_QBUF, &buffer);
      return packet;
    }
    if (error != EAGAIN) {
      throw_device_error(error);
    }
    // The driver has given no better reason, and to wait again would spin.
    if (!is_healthy) {
      throw_device_error(EIO);
    }
    is_healthy = wait_for_frame(file_, stop);
  }
  return nullptr;
}

void CaptureDevice::Unmap::operator()(std::uint8_t* bytes) const noexcept {
  ::munmap(bytes, size);
}

void CaptureDevice::add_buffer(std::uint32_t index) {
  v4l2_buffer buffer = mapped_buffer(index);
  request(file_, VIDIOC_QUERYBUF, &buffer);
  void* bytes = ::mmap(nullptr, buffer.length, PROT_READ | PROT_WRITE, MAP_SHARED, file_.number(),
                       buffer.m.offset);
  if (bytes == MAP_FAILED) {
    throw_device_error(errno);
  }
  buffers_.emplace_back(static_cast<std::uint8_t*>(bytes), Unmap{buffer.length});
  request(file_, VIDIOC_QBUF, &buffer);
}

Owned<AVPacket> CaptureDevice::copy_of(const v4l2_buffer& buffer) const {
  const Mapping& bytes = buffers_.at(buffer.index);
  const std::size_t size = std::min<std::size_t>(buffer.bytesused, bytes.get_deleter().size);
  Owned<AVPacket> packet = own(av_packet_alloc());
  LogCapture().check(av_new_packet(packet.get(), static_cast<int>(size)));
  std::copy_n(bytes.get(), size, packet->data);
  if ((buffer.flags & V4L2_BUF_FLAG_ERROR) != 0) {
    packet->flags |= AV_PKT_FLAG_CORRUPT;
  }
  return packet;
}

}  // namespace tagflow::media::detail
