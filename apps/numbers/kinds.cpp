#include "numbers/kinds.hpp"

#include <tagflow/media/picture.hpp>

#include <algorithm>
#include <array>
#include <cctype>

namespace tagflow::numbers {
namespace {

using namespace std::string_view_literals;

// Some are beyond libsndfile, which then says so. They must not pass for raw numbers.
constexpr std::array sound_extensions{"8svx", "aac", "aif", "aifc", "aiff", "au",   "caf",  "flac",
                                      "m4a",  "mp2", "mp3", "mp4",  "oga",  "ogg",  "opus", "rf64",
                                      "snd",  "sph", "voc", "w64",  "wav",  "wave", "wma",  "wv"};

// A question mark stands for any byte.
constexpr std::array sound_signatures{
    "RIFF????WAVE"sv, "RIFX????WAVE"sv, "RF64????WAVE"sv, "riff\x2E\x91\xCF\x11"sv,
    "FORM????AIF"sv,  "fLaC?\0\0"sv,    "OggS\0"sv,       ".snd\0\0"sv,
    "caff\0\1"sv,     "ID3\3\0"sv,      "ID3\4\0"sv};
constexpr std::array picture_signatures{"\x89PNG\r\n"sv, "\xFF\xD8\xFF???JFIF"sv,
                                        "\xFF\xD8\xFF???Exif"sv, "GIF8?a"sv, "RIFF????WEBP"sv};

/// Its signature is only two letters, so the text after them must look like a header too.
bool starts_as_pnm(std::string_view start) {
  const bool has_letters =
      start.size() == signature_size && (start.starts_with("P5") || start.starts_with("P6"));
  return has_letters &&
         (start.substr(2, 3) == "\n# " || start.find_first_not_of("0123456789 \n", 2) >= 10);
}

}  // namespace

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string().erase(0, 1);
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

std::optional<FileKind> kind_by_name(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == "f32") {
    return FileKind::raw;
  }
  if (extension == "txt" || extension == "csv" || extension == "tsv") {
    return FileKind::text;
  }
  if (std::ranges::find(sound_extensions, extension) != sound_extensions.end()) {
    return FileKind::sound;
  }
  return media::has_picture_name(path) ? std::optional(FileKind::picture) : std::nullopt;
}

FileKind kind_by_signature(std::string_view start) {
  const auto is_there = [start](std::string_view signature) {
    return std::ranges::equal(
        signature, start.substr(0, signature.size()),
        [](char wanted, char found) { return wanted == '?' || wanted == found; });
  };
  if (std::ranges::any_of(sound_signatures, is_there)) {
    return FileKind::sound;
  }
  const bool is_picture = std::ranges::any_of(picture_signatures, is_there) || starts_as_pnm(start);
  return is_picture ? FileKind::picture : FileKind::raw;
}

}  // namespace tagflow::numbers
