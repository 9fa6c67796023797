#include <tagflow/media/picture.hpp>
#include <tagflow/media/raster.hpp>

#include <array>
#include <span>
#include <stdexcept>
#include <utility>

#include "ffmpeg/raster_mapping.hpp"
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

AVCodecID lossless_codec_for(const std::filesystem::path& path, const RasterFormat& format) {
  if (av_match_ext(path.filename().c_str(), "bmp,pgm,png,ppm") == 0) {
    throw std::runtime_error(
        "to keep every sample, its name must end in one of .bmp, .pgm, .png, .ppm");
  }
  const AVCodecID codec = codec_for(path);
  if (format.has_alpha() && codec != AV_CODEC_ID_PNG) {
    throw std::runtime_error("it would lose the picture's alpha; name a .png file");
  }
  if (format.has_colour() && codec == AV_CODEC_ID_PGM) {
    throw std::runtime_error("it would lose the picture's colour; name a .png or .ppm file");
  }
  if (format.bits > 8 && codec == AV_CODEC_ID_BMP) {
    throw std::runtime_error("it would lose 8 of the picture's 16 bits; name a .png file");
  }
  return codec;
}

AVPixelFormat stored_pixel_format(AVCodecID codec, const RasterFormat& format) {
  if (codec == AV_CODEC_ID_BMP) {
    return AV_PIX_FMT_BGR24;
  }
  const int channels = codec == AV_CODEC_ID_PPM ? 3 : format.channels;
  return detail::packed_pixel_format(channels, format.bits, std::endian::big);
}

void write_whole_file(const std::filesystem::path& path, std::span<const std::uint8_t> bytes) {
  detail::OutputFile output(path);
  output.erase_old_contents();
  avio_write(&output.io(), bytes.data(), static_cast<int>(bytes.size()));
  output.close();
}

}  // namespace

void check_writable_picture_name(const std::filesystem::path& path) {
  detail::while_writing(path, [&] { codec_for(path); });
}

void write_picture(const std::filesystem::path& path, const Frame& frame) {
  detail::while_writing(path, [&] {
    detail::Encoder encoder(codec_for(path), frame.format());
    write_whole_file(path, encoder.encode(frame));
  });
}

void check_writable_raster_name(const std::filesystem::path& path, const RasterFormat& format) {
  detail::while_writing(path, [&] { lossless_codec_for(path, format); });
}

void write_raster(const std::filesystem::path& path, const Raster& raster) {
  detail::while_writing(path, [&] {
    detail::Owned<AVFrame> picture = detail::copy_to_picture(raster);
    const AVCodecID codec = lossless_codec_for(path, raster.format);
    detail::Encoder encoder(codec, detail::video_format_of(raster.format),
                            stored_pixel_format(codec, raster.format));
    write_whole_file(path, encoder.encode(std::move(picture)));
  });
}

}  // namespace tagflow::media
