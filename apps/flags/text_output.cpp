#include "flags/text_output.hpp"

#include <cerrno>
#include <iostream>
#include <string>
#include <system_error>
#include <utility>

namespace tagflow::flags {

TextOutput::TextOutput(std::filesystem::path path) : path_(std::move(path)) {}

void TextOutput::write(std::span<const char> text) {
  if (path_ != "-" && !file_.is_open()) {
    file_.open(path_, std::ios::binary);
  }
  std::ostream& stream = path_ == "-" ? std::cout : file_;
  check(stream.write(text.data(), std::ssize(text)).flush());
}

void TextOutput::close() {
  if (file_.is_open()) {
    file_.close();
    check(file_);
  }
}

void TextOutput::check(const std::ostream& stream) const {
  if (!stream) {
    const int cause = errno;
    const std::string name = path_ == "-" ? "standard output" : '"' + path_.string() + '"';
    throw std::system_error(cause, std::generic_category(), "cannot write " + name);
  }
}

void write_text(const std::filesystem::path& path, std::span<const char> text) {
  TextOutput output(path);
  output.write(text);
  output.close();
}

}  // namespace tagflow::flags
