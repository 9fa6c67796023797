#include "flow/files/file_names.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/media/picture.hpp>
#include <tagflow/media/video_writer.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>

#include "flags/checks.hpp"
#include "numbers/kinds.hpp"
#include "numbers/sound_writer.hpp"

namespace tagflow::flow_app {
namespace {

std::optional<FileKind> kind_told_by(const std::filesystem::path& path) {
  if (flags::has_video_name(path)) {
    return FileKind::video;
  }
  if (element_type_by_name(path)) {
    return FileKind::raw;
  }
  const std::map<std::optional<numbers::FileKind>, FileKind> kinds{
      {numbers::FileKind::text, FileKind::text},
      {numbers::FileKind::sound, FileKind::sound},
      {numbers::FileKind::picture, FileKind::picture}};
  const auto found = kinds.find(numbers::kind_by_name(path));
  return found != kinds.end() ? std::optional(found->second) : std::nullopt;
}

void check_writable(const NamedFile& output) {
  flags::check_usage([&] {
    if (output.kind == FileKind::sound) {
      numbers::SoundWriter::check_name(output.path);
    } else if (output.kind == FileKind::picture) {
      media::check_writable_picture_name(output.path);
    } else if (output.kind == FileKind::video) {
      media::check_writable_video_name(output.path, media::FrameKind::uncompressed);
    }
  });
}

}  // namespace

NamedFile named_file(const std::filesystem::path& path, std::optional<FileKind> given) {
  return {path, given ? given : kind_told_by(path)};
}

NamedFile data_file(const std::filesystem::path& path, std::optional<FileKind> given) {
  constexpr std::array plain_extensions{"", "bin", "dat", "raw"};
  NamedFile file = named_file(path, given);
  if (!file.kind && std::ranges::count(plain_extensions, numbers::extension_of(path)) == 0) {
    throw UsageError(fmt::format(
        R"(the name "{}" tells no known format; if it is raw, text or sound, say so with --from or --to)",
        path.string()));
  }
  return file;
}

NamedFile pixel_file(const std::filesystem::path& path) {
  return {path, media::has_picture_name(path) ? FileKind::picture : FileKind::video};
}

bool holds_pixels(const NamedFile& file) {
  return file.kind == FileKind::picture || file.kind == FileKind::video;
}

std::optional<opencl::ElementType> element_type_by_name(const std::filesystem::path& path) {
  using enum opencl::ElementType;
  const std::map<std::string, opencl::ElementType> types{
      {"i8", int8},    {"u8", uint8},  {"i16", int16},  {"u16", uint16},  {"i32", int32},
      {"u32", uint32}, {"i64", int64}, {"u64", uint64}, {"f32", float32}, {"f64", float64}};
  const auto found = types.find(numbers::extension_of(path));
  return found != types.end() ? std::optional(found->second) : std::nullopt;
}

void check_names(const std::vector<std::filesystem::path>& inputs,
                 const std::vector<NamedFile>& outputs) {
  if (std::ranges::count(inputs, "-") > 1) {
    throw UsageError("only one of the inputs can be standard input");
  }
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    for (const std::filesystem::path& input : inputs) {
      flags::refuse_to_overwrite(output->path, input);
    }
    for (auto earlier = outputs.begin(); earlier != output; ++earlier) {
      flags::refuse_to_share(output->path, earlier->path);
    }
    check_writable(*output);
  }
}

}  // namespace tagflow::flow_app
