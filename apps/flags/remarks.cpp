#include "flags/remarks.hpp"

#include <fmt/core.h>

#include <iostream>

#include "flags/checks.hpp"

namespace tagflow::flags {

std::vector<std::string> remarks_on_input(const std::filesystem::path& path,
                                          const media::VideoReader& reader) {
  const std::string name = path == "-" ? "standard input" : '"' + path.string() + '"';
  std::vector<std::string> remarks;
  if (reader.has_sound()) {
    remarks.push_back(fmt::format("the sound track of {} is dropped", name));
  }
  if (reader.format().interlacing != media::Interlacing::none) {
    remarks.push_back(fmt::format(
        "{} is interlaced; its fields stay woven together, so deinterlace it first if motion "
        "shows combs",
        name));
  }
  return remarks;
}

std::vector<std::string> remarks_on_output(const std::filesystem::path& path,
                                           const media::VideoFormat& format) {
  std::vector<std::string> remarks;
  const auto [across, down] = format.pixel_aspect;
  if (across != down && has_extension(path, {".bmp", ".pgm", ".ppm"})) {
    remarks.push_back(fmt::format(R"("{}" cannot keep the pixel aspect of {}:{}; a .png can)",
                                  path.string(), across, down));
  }
  const bool needs_matrix =
      format.matrix != media::ColourMatrix::bt601 && format.layout != media::ChromaLayout::grey;
  if (needs_matrix && (path == "-" || has_extension(path, {".y4m"}))) {
    remarks.push_back(
        fmt::format("Y4M cannot tell that the colours are {}; a .mkv can",
                    format.matrix == media::ColourMatrix::bt709 ? "BT.709" : "BT.2020"));
  }
  return remarks;
}

void print_remarks(std::string_view program, const std::vector<std::string>& remarks) {
  for (const std::string& remark : remarks) {
    std::cerr << fmt::format("{}: {}\n", program, remark);
  }
}

}  // namespace tagflow::flags
