#pragma once

#include <linux/videodev2.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <vector>

#include "ffmpeg/objects.hpp"
#include "file_descriptor.hpp"

namespace tagflow::media::detail {

/// Takes packets from a V4L2 device, and changes none of its settings. Its errors do not name it.
///
/// libavdevice would do this too, but it loads dozens of libraries, and hides the descriptor that a
/// wait needs if a stop is to end it.
class CaptureDevice {
 public:
  /// Throws if the device is forbidden, or captures no video.
  explicit CaptureDevice(const std::filesystem::path& path);

  v4l2_pix_format pixels() const;

  /// Frames a second. One of its terms is 0 if the driver does not tell.
  AVRational frame_rate() const;

  /// Capture then goes on for as long as this object lives. Throws if the device is busy.
  void start();

  /// Waits for the next frame's bytes. Returns null once `stop` is requested, and a packet with
  /// AV_PKT_FLAG_CORRUPT where the driver knows of damage. Throws if the device fails or is gone.
  Owned<AVPacket> next_packet(const std::stop_token& stop);

 private:
  struct Unmap {
    std::size_t size;
    void operator()(std::uint8_t* bytes) const noexcept;
  };
  using Mapping = std::unique_ptr<std::uint8_t, Unmap>;

  void add_buffer(std::uint32_t index);
  Owned<AVPacket> copy_of(const v4l2_buffer& buffer) const;

  FileDescriptor file_;
  std::vector<Mapping> buffers_;
};

}  // namespace tagflow::media::detail
