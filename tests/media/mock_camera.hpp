#pragma once

#include <linux/videodev2.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <mutex>
#include <string>

#include "support/temporary_folder.hpp"

namespace tagflow::testing {

/// Plays a V4L2 driver, for a program that is linked with mock_system_calls.cpp. The device is a
/// FIFO that holds a byte for each frame, so that a wait for a frame is a real one.
/// At most one may live at a time. Thread-safe.
class MockCamera {
 public:
  struct Settings {
    v4l2_pix_format pixels{};
    /// A driver that is given zeros does not know the request.
    v4l2_fract period{1, 30};
    std::uint32_t capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
    bool is_busy = false;
    bool is_forbidden = false;
  };

  explicit MockCamera(const Settings& settings);
  MockCamera(const MockCamera&) = delete;
  MockCamera& operator=(const MockCamera&) = delete;
  ~MockCamera();

  std::filesystem::path path() const { return folder_ / "video0"; }

  void send(const std::string& bytes, std::uint32_t flags = 0);

  /// From now on `poll` tells of an error, and every request fails with `error`.
  void fail(int error);

  /// Whether anything else has the device open or mapped, which would keep a real one streaming.
  bool is_in_use() const;

  // The rest is for the system calls.

  /// The living camera, if `path` leads to it.
  static MockCamera* at(const char* path);
  static MockCamera* behind(int descriptor);

  bool is_forbidden() const noexcept { return settings_.is_forbidden; }
  bool has_failed() const;
  /// The file that holds the buffers.
  int memory() const noexcept { return memory_; }
  /// Returns 0, or else an error's number.
  int answer(unsigned long request, void* argument);

 private:
  struct Capture {
    std::string bytes;
    std::uint32_t flags = 0;
  };

  int describe(v4l2_capability& capability) const;
  int describe(v4l2_format& format) const;
  int describe(v4l2_streamparm& parameters) const;
  int describe(v4l2_buffer& buffer) const;
  int grant(v4l2_requestbuffers& buffers);
  int enqueue(const v4l2_buffer& buffer);
  int dequeue(v4l2_buffer& buffer);
  int start(int type);
  bool knows(const v4l2_buffer& buffer) const;

  Settings settings_;
  TemporaryFolder folder_;
  int fifo_ = -1;
  int memory_ = -1;
  mutable std::mutex mutex_;
  std::deque<Capture> captures_;
  std::deque<std::uint32_t> queued_;
  std::uint32_t granted_ = 0;
  bool is_streaming_ = false;
  int failure_ = 0;
};

}  // namespace tagflow::testing
