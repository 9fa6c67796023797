#include "ffmpeg/log_capture.hpp"

extern "C" {
#include <libavutil/error.h>
#include <libavutil/log.h>
}

#include <array>
#include <cstdio>
#include <mutex>
#include <stdexcept>
#include <utility>

namespace tagflow::media::detail {
namespace {

thread_local LogCapture* innermost = nullptr;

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
  const bool wanted = capture->speaker_ == nullptr || capture->speaker_ == speaker;
  if (!wanted || level > AV_LOG_ERROR || !capture->first_error_.empty()) {
    return;
  }
  std::array<char, 256> line{};
  std::vsnprintf(line.data(), line.size(), format, arguments);
  std::string& error = capture->first_error_;
  error = line.data();
  error.erase(error.find_last_not_of(". \n") + 1);
}

}  // namespace tagflow::media::detail
