#include "ffmpeg/log_capture.hpp"

extern "C" {
#include <libavutil/error.h>
#include <libavutil/log.h>
}

#include <array>
#include <cstdio>
#include <mutex>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "size_limits.hpp"

namespace tagflow::media::detail {
namespace {

thread_local LogCapture* innermost = nullptr;

std::string spell_log_line(const char* format, std::va_list arguments) {
  std::array<char, 256> line{};
  std::vsnprintf(line.data(), line.size(), format, arguments);
  std::string text = line.data();
  text.erase(text.find_last_not_of(". \n") + 1);
  return text;
}

}  // namespace

LogCapture::LogCapture(const void* speaker)
    : speaker_(speaker), outer_(std::exchange(innermost, this)) {
  static std::once_flag installed;
  std::call_once(installed, av_log_set_callback, hear);
}

LogCapture::~LogCapture() {
  innermost = outer_;
}

std::string LogCapture::explain(int status) const {
  if (!first_error_.empty()) {
    return first_error_;
  }
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

void LogCapture::check_size() const {
  // A decoder that has found no size at all has 0x0 refused too.
  if (!refused_size_.empty() && !refused_size_.starts_with('0') && !refused_size_.ends_with("x0")) {
    throw std::runtime_error("it has " + refused_size_ + " pixels, and " + describe_size_limits());
  }
}

void LogCapture::check(int status) const {
  if (status < 0) {
    throw std::runtime_error(explain(status));
  }
}

void LogCapture::hear(void* speaker, int level, const char* format,
                      std::va_list arguments) noexcept {
  LogCapture* capture = innermost;
  if (capture == nullptr) {
    // The log is the whole process's, and the host program may use FFmpeg too.
    av_log_default_callback(speaker, level, format, arguments);
    return;
  }
  if (level > AV_LOG_ERROR) {
    return;
  }
  const std::string error = spell_log_line(format, arguments);
  // Every decoder and demuxer leaves this check to libavutil, which tells the size nowhere else.
  constexpr std::string_view preamble = "Picture size ";
  if (error.starts_with(preamble) && capture->refused_size_.empty()) {
    const std::string rest = error.substr(preamble.size());
    capture->refused_size_ = rest.substr(0, rest.find(' '));
  }
  const bool wanted = capture->speaker_ == nullptr || capture->speaker_ == speaker;
  if (wanted && capture->first_error_.empty()) {
    capture->first_error_ = error;
  }
}

}  // namespace tagflow::media::detail
