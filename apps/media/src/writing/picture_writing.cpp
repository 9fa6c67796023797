#include <tagflow/media/picture.hpp>

#include <array>
#include <span>
#include <stdexcept>

#include "file_errors.hpp"
#include "writing/encoder.hpp"
#include "writing/output_file.hpp"

namespace tagflow::media {
namespace {

struct PictureKind {
  const char* extensions;
  AVCodecID codec;
};

constexpr std::array<PictureKind, 5> picture_kinds{{{"bmp", AV_CODEC_ID_BMP},
                                                    {"jpeg,jpg", AV_CODEC_ID_MJPEG},
                                                    {"pgm", AV_CODEC_ID_PGM},
                                                    {"png", AV_CODEC_ID_PNG},
                                                    {"ppm", AV_CODEC_ID_PPM}}};

AVCodecID codec_for(const std::filesystem::path& path) {
  for (const PictureKind& kind : picture_kinds) {
    if (av_match_ext(path.filename().c_str(), kind.extensions) != 0) {
      return kind.codec;
    }
  }
  throw std::runtime_error("its name must end in one of .bmp, .jpeg, .jpg, .pgm, .png, .ppm");
}

}  // namespace

void check_writable_picture_name(const std::filesystem::path& path) {
  detail::writing(path, [&] { codec_for(path); });
}

void write_picture(const std::filesystem::path& path, const Frame& frame) {
  detail::writing(path, [&] {
    detail::Encoder encoder(codec_for(path), frame.format());
    const std::span file = encoder.encode(frame);
    detail::OutputFile output(path);
    output.erase_old_contents();
    avio_write(&output.io(), file.data(), static_cast<int>(file.size()));
    output.close();
  });
}

}  // namespace tagflow::media
