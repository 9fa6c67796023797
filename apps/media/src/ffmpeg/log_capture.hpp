#pragma once

#include <cstdarg>
#include <string>

namespace tagflow::media::detail {

/// While it lives, FFmpeg prints nothing from this thread, and its first error message is kept.
/// That message usually holds the cause of a failure, for which the status code is only a category.
///
/// Captures nest, and the innermost hears. None may live across the suspension of a fiber.
class LogCapture {
 public:
  /// If `speaker` is given, only the messages of that FFmpeg object are kept.
  explicit LogCapture(const void* speaker = nullptr);
  LogCapture(const LogCapture&) = delete;
  LogCapture& operator=(const LogCapture&) = delete;
  ~LogCapture();

  /// Empty if no error was logged.
  const std::string& first_error() const noexcept { return first_error_; }

  /// Throws a std::runtime_error that gives our limits if any speaker has refused a picture's size.
  void check_size() const;

  /// Why the call that returned the negative `status` failed.
  std::string explain(int status) const;

  /// Throws a std::runtime_error with that explanation if `status` is negative.
  void check(int status) const;

 private:
  static void hear(void* speaker, int level, const char* format, std::va_list arguments) noexcept;

  const void* speaker_;
  LogCapture* outer_;
  std::string first_error_;
  /// As in "70000x70000".
  std::string refused_size_;
};

}  // namespace tagflow::media::detail
