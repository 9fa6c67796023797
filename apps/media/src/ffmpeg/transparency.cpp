#include "ffmpeg/transparency.hpp"

extern "C" {
#include <libavutil/pixdesc.h>
}

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "ffmpeg/log_capture.hpp"
#include "ffmpeg/pixel_converter.hpp"

namespace tagflow::media::detail {
namespace {

constexpr int opaque = 255;

const AVPixFmtDescriptor& traits_of(const AVFrame& picture) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture.format));
}

std::uint8_t& sample_at(const AVFrame& picture, const AVComponentDescriptor& component,
                        std::ptrdiff_t x, std::ptrdiff_t y) {
  std::uint8_t* row = picture.data[component.plane] + (y * picture.linesize[component.plane]);
  return row[component.offset + (x * component.step)];
}

/// `picture` has four components of 8 bits at every pixel. Returns whether any pixel has changed.
bool blend_with(const std::array<int, 3>& background, const AVFrame& picture) {
  const AVPixFmtDescriptor& traits = traits_of(picture);
  bool has_changed = false;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      const int alpha = sample_at(picture, traits.comp[3], x, y);
      for (std::size_t index = 0; alpha != opaque && index < background.size(); ++index) {
        std::uint8_t& sample = sample_at(picture, traits.comp[index], x, y);
        const int sum = (sample * alpha) + (background[index] * (opaque - alpha));
        sample = static_cast<std::uint8_t>((sum + (opaque / 2)) / opaque);
        has_changed = true;
      }
    }
  }
  return has_changed;
}

}  // namespace

Owned<AVFrame> lay_over_white(Owned<AVFrame> picture) {
  const AVPixFmtDescriptor& traits = traits_of(*picture);
  if ((traits.flags & AV_PIX_FMT_FLAG_ALPHA) == 0) {
    return picture;
  }
  const bool is_ycbcr = traits.nb_components == 4 && (traits.flags & AV_PIX_FMT_FLAG_RGB) == 0;
  const VideoFormat format{
      .width = picture->width, .height = picture->height, .range = ColourRange::full};
  Owned<AVFrame> blended = PixelConverter(format, is_ycbcr ? AV_PIX_FMT_YUVA444P : AV_PIX_FMT_RGBA)
                               .convert(own(av_frame_clone(picture.get())));
  // An animation's decoder builds its next frame on this one.
  LogCapture().check(av_frame_make_writable(blended.get()));
  const std::array white = is_ycbcr ? std::array{255, 128, 128} : std::array{255, 255, 255};
  return blend_with(white, *blended) ? std::move(blended) : std::move(picture);
}

}  // namespace tagflow::media::detail
