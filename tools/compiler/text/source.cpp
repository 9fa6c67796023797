#include "compiler/text/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "compiler/limits.hpp"
#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

/// A C++ compiler ends lines at the same three marks, so its line numbers agree with ours.
std::string with_plain_line_ends(std::string_view bytes) {
  std::string text;
  char previous = '\0';
  for (const char byte : bytes) {
    if (byte != '\n' || previous != '\r') {
      text += byte == '\r' ? '\n' : byte;
    }
    previous = byte;
  }
  return text;
}

}  // namespace

Source::Source(std::string name, std::string_view bytes) : name_(std::move(name)) {
  if (bytes.size() > limits::source_bytes) {
    fail({this, 0}, "the file is larger than the limit of {} bytes", limits::source_bytes);
  }
  if (bytes.find('\0') != std::string_view::npos) {
    fail({this, 0}, "the file holds zero bytes, as UTF-16 and programs do; save it as UTF-8 text");
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.starts_with(byte_order_mark)) {
    bytes.remove_prefix(byte_order_mark.size());
  }
  text_ = with_plain_line_ends(bytes);
  for (std::size_t offset = 0; offset < text_.size(); ++offset) {
    if (text_[offset] == '\n') {
      line_starts_.push_back(offset + 1);
    }
  }
}

std::size_t Source::line_of(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(line_starts_, offset) -
                                  line_starts_.begin());
}

Source read_source(const std::filesystem::path& path) {
  // One byte over the limit is enough to refuse a file, even an endless one.
  std::string bytes(limits::source_bytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(bytes.data(), std::ssize(bytes));
  if (!file.is_open() || file.bad()) {
    const int reason = errno;
    throw std::system_error(reason, std::generic_category(),
                            fmt::format("cannot read \"{}\"", path.string()));
  }
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return {path.string(), bytes};
}

std::string_view Position::lead() const {
  const std::size_t start = source->start_of_line(line());
  return source->text().substr(start, offset - start);
}

}  // namespace tagflow::compiler
