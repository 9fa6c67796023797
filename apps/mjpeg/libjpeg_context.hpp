#pragma once

#include <concepts>
#include <csetjmp>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <new>
#include <span>
#include <vector>

// This needs <cstdio> before it.
#include <jpeglib.h>

namespace tagflow::mjpeg {

/// A libjpeg compressor that writes to memory, prints nothing, and whose errors are exceptions.
///
/// An exception must not pass through C code, so an error crosses libjpeg as a `longjmp`.
class LibjpegContext {
 public:
  LibjpegContext();
  LibjpegContext(const LibjpegContext&) = delete;
  LibjpegContext& operator=(const LibjpegContext&) = delete;
  ~LibjpegContext();

  /// Gives the compressor to `calls`, and throws std::runtime_error if libjpeg fails in it.
  /// The jump skips destructors, so `calls` must hold nothing that needs one.
  void call(const std::invocable<jpeg_compress_struct&> auto& calls) {
    if (setjmp(on_error_) != 0) {
      throw_last_error();
    }
    calls(jpeg_);
  }

  /// For a callback from libjpeg: runs `action`, and fails libjpeg's way if memory runs out.
  void within_callback(const std::invocable auto& action) {
    try {
      action();
      return;
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): leave it before the jump.
    }
    fail_for_lack_of_memory();
  }

  /// The last finished picture, which lasts until the next is started.
  std::span<std::uint8_t> output() noexcept;

 private:
  [[noreturn]] void throw_last_error();
  void fail_for_lack_of_memory();
  /// Gives libjpeg the output's room after `used` bytes, and first makes some if there is none.
  void offer_room(std::size_t used);

  jpeg_compress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  jpeg_destination_mgr destination_{};
  std::jmp_buf on_error_{};
  std::vector<std::uint8_t> output_;
};

}  // namespace tagflow::mjpeg
