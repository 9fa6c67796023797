#include "ffmpeg/format_mapping.hpp"

extern "C" {
#include <libavutil/pixdesc.h>
}

#include <numeric>

namespace tagflow::media::detail {
namespace {

/// The sparsest layout that keeps every colour sample.
ChromaLayout nearest_layout(AVPixelFormat pixel_format) {
  const AVPixFmtDescriptor* traits = av_pix_fmt_desc_get(pixel_format);
  if (traits == nullptr) {
    return ChromaLayout::yuv420;  // A compressed video with no frames does not tell.
  }
  if (traits->nb_components < 3 && !is_rgb(pixel_format)) {
    return ChromaLayout::grey;
  }
  if (traits->log2_chroma_w == 0) {
    return ChromaLayout::yuv444;
  }
  return traits->log2_chroma_h == 0 ? ChromaLayout::yuv422 : ChromaLayout::yuv420;
}

ColourMatrix nearest_matrix(AVColorSpace tag) {
  switch (tag) {
    case AVCOL_SPC_BT709:
    case AVCOL_SPC_SMPTE240M:
      return ColourMatrix::bt709;
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
      return ColourMatrix::bt2020;
    default:
      return ColourMatrix::bt601;
  }
}

Interlacing interlacing_for(AVFieldOrder tag) {
  // FFmpeg's muxers, too, go by the first letter alone.
  if (tag == AV_FIELD_TT || tag == AV_FIELD_TB) {
    return Interlacing::top_first;
  }
  return tag == AV_FIELD_BB || tag == AV_FIELD_BT ? Interlacing::bottom_first : Interlacing::none;
}

AVFieldOrder field_order_of(Interlacing interlacing) {
  if (interlacing == Interlacing::none) {
    return AV_FIELD_PROGRESSIVE;
  }
  return interlacing == Interlacing::top_first ? AV_FIELD_TT : AV_FIELD_BB;
}

}  // namespace

AVPixelFormat without_range(AVPixelFormat pixel_format) {
  switch (pixel_format) {
    case AV_PIX_FMT_YUVJ411P:
      return AV_PIX_FMT_YUV411P;
    case AV_PIX_FMT_YUVJ420P:
      return AV_PIX_FMT_YUV420P;
    case AV_PIX_FMT_YUVJ422P:
      return AV_PIX_FMT_YUV422P;
    case AV_PIX_FMT_YUVJ440P:
      return AV_PIX_FMT_YUV440P;
    case AV_PIX_FMT_YUVJ444P:
      return AV_PIX_FMT_YUV444P;
    default:
      return pixel_format;
  }
}

bool is_rgb(AVPixelFormat pixel_format) {
  const AVPixFmtDescriptor* traits = av_pix_fmt_desc_get(pixel_format);
  return traits != nullptr && (traits->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
}

AVRational to_ffmpeg(Rational ratio) {
  const int divisor = std::gcd(ratio.numerator, ratio.denominator);
  return {ratio.numerator / divisor, ratio.denominator / divisor};
}

AVPixelFormat to_ffmpeg(ChromaLayout layout) {
  switch (layout) {
    case ChromaLayout::grey:
      return AV_PIX_FMT_GRAY8;
    case ChromaLayout::yuv420:
      return AV_PIX_FMT_YUV420P;
    case ChromaLayout::yuv422:
      return AV_PIX_FMT_YUV422P;
    case ChromaLayout::yuv444:
      return AV_PIX_FMT_YUV444P;
  }
  return AV_PIX_FMT_NONE;
}

AVColorRange to_ffmpeg(ColourRange range) {
  return range == ColourRange::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

AVColorSpace to_ffmpeg(ColourMatrix matrix) {
  switch (matrix) {
    case ColourMatrix::bt601:
      return AVCOL_SPC_BT470BG;
    case ColourMatrix::bt709:
      return AVCOL_SPC_BT709;
    case ColourMatrix::bt2020:
      return AVCOL_SPC_BT2020_NCL;
  }
  return AVCOL_SPC_UNSPECIFIED;
}

Rational from_ffmpeg(AVRational ratio, Rational fallback) {
  if (ratio.num < 1 || ratio.den < 1) {
    return fallback;
  }
  const int divisor = std::gcd(ratio.num, ratio.den);
  return {ratio.num / divisor, ratio.den / divisor};
}

ColourRange range_of(AVPixelFormat pixel_format, AVColorRange tag) {
  const bool full = tag == AVCOL_RANGE_JPEG || without_range(pixel_format) != pixel_format ||
                    is_rgb(pixel_format);
  return full ? ColourRange::full : ColourRange::limited;
}

bool is_stored_as(AVPixelFormat pixel_format, ChromaLayout layout) {
  return without_range(pixel_format) == to_ffmpeg(layout);
}

VideoFormat nearest_format(const AVCodecParameters& parameters) {
  const auto pixel_format = static_cast<AVPixelFormat>(parameters.format);
  return {
      .width = parameters.width,
      .height = parameters.height,
      .layout = nearest_layout(pixel_format),
      .range = range_of(pixel_format, parameters.color_range),
      // BT.601 is the matrix with which libswscale converts RGB.
      .matrix = is_rgb(pixel_format) ? ColourMatrix::bt601 : nearest_matrix(parameters.color_space),
      .pixel_aspect = from_ffmpeg(parameters.sample_aspect_ratio, {1, 1}),
      .interlacing = interlacing_for(parameters.field_order),
  };
}

VideoFormat as_jpeg(VideoFormat format) {
  format.range = ColourRange::full;
  format.matrix = ColourMatrix::bt601;
  // To a player, interlaced Motion-JPEG means a picture for each field.
  format.interlacing = Interlacing::none;
  return format;
}

Owned<AVCodecParameters> describe_stream(const VideoFormat& format, AVCodecID codec) {
  Owned<AVCodecParameters> parameters = own(avcodec_parameters_alloc());
  parameters->codec_type = AVMEDIA_TYPE_VIDEO;
  parameters->codec_id = codec;
  parameters->width = format.width;
  parameters->height = format.height;
  parameters->format = to_ffmpeg(format.layout);
  parameters->color_range = to_ffmpeg(format.range);
  parameters->color_space = to_ffmpeg(format.matrix);
  parameters->sample_aspect_ratio = to_ffmpeg(format.pixel_aspect);
  parameters->field_order = field_order_of(format.interlacing);
  return parameters;
}

}  // namespace tagflow::media::detail
