#include "files/texts.hpp"

#include <tagflow/graph/open_file.hpp>

#include "model/refusal.hpp"

namespace tagflow::opencl::detail {

std::string read_text(const std::filesystem::path& path) {
  return about("cannot read", path.string(), [&path] {
    std::string text = tagflow::detail::read_small_file(path);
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
