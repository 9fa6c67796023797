#include "files/texts.hpp"

#include <tagflow/graph/open_file.hpp>
#include <tagflow/graph/read.hpp>

#include <array>
#include <span>

#include "model/refusal.hpp"

namespace tagflow::opencl::detail {
namespace {

constexpr std::size_t longest_text = std::size_t{4} << 20;

std::string read_all(const std::filesystem::path& path) {
  const tagflow::detail::FileDescriptor file = tagflow::detail::open_input(path);
  std::string text;
  std::array<char, 16384> chunk{};
  while (const std::size_t count =
             read_some(file.number(), std::as_writable_bytes(std::span(chunk)), {}).value_or(0)) {
    text.append(chunk.data(), count);
    if (text.size() > longest_text) {
      refuse("it is longer than the limit of {} MiB", longest_text >> 20);
    }
  }
  return text;
}

}  // namespace

std::string read_text(const std::filesystem::path& path) {
  return about("cannot read", path.string(), [&path] {
    std::string text = read_all(path);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
      refuse("it is in UTF-16; save it as UTF-8");
    }
    if (text.find('\0') != std::string::npos) {
      refuse("it is no UTF-8 text, as it holds a zero byte");
    }
    return text;
  });
}

}  // namespace tagflow::opencl::detail
