#include "camera/camera_decoder.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}
#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include "ffmpeg/decoding.hpp"
#include "ffmpeg/log_capture.hpp"

namespace tagflow::media::detail {
namespace {

std::string letters_of(std::uint32_t code) {
  std::array<char, AV_FOURCC_MAX_STRING_SIZE> letters{};
  return av_fourcc_make_string(letters.data(), code);
}

AVPixelFormat raw_format_of(std::uint32_t code) {
  switch (code) {
    case V4L2_PIX_FMT_MJPEG:
    case V4L2_PIX_FMT_JPEG:
      return AV_PIX_FMT_NONE;
    case V4L2_PIX_FMT_YUYV:
      return AV_PIX_FMT_YUYV422;
    case V4L2_PIX_FMT_UYVY:
      return AV_PIX_FMT_UYVY422;
    case V4L2_PIX_FMT_NV12:
      return AV_PIX_FMT_NV12;
    case V4L2_PIX_FMT_YUV420:
      return AV_PIX_FMT_YUV420P;
    case V4L2_PIX_FMT_GREY:
      return AV_PIX_FMT_GRAY8;
    case V4L2_PIX_FMT_RGB24:
      return AV_PIX_FMT_RGB24;
    case V4L2_PIX_FMT_BGR24:
      return AV_PIX_FMT_BGR24;
    default:
      throw std::runtime_error(
          fmt::format("the camera is set to the pixel format {}, which is not read; choose YUYV or "
                      "MJPG with v4l2-ctl --set-fmt-video",
                      letters_of(code)));
  }
}

AVColorRange range_tag_of(const v4l2_pix_format& pixels) {
  if (pixels.quantization != V4L2_QUANTIZATION_DEFAULT) {
    return pixels.quantization == V4L2_QUANTIZATION_FULL_RANGE ? AVCOL_RANGE_JPEG
                                                               : AVCOL_RANGE_MPEG;
  }
  // Untagged grey is full range, as it is in a file.
  const bool is_full =
      pixels.colorspace == V4L2_COLORSPACE_JPEG || pixels.pixelformat == V4L2_PIX_FMT_GREY;
  return is_full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

AVColorSpace matrix_tag_of(const v4l2_pix_format& pixels) {
  const auto implied = static_cast<std::uint32_t>(V4L2_MAP_YCBCR_ENC_DEFAULT(pixels.colorspace));
  switch (pixels.ycbcr_enc == V4L2_YCBCR_ENC_DEFAULT ? implied : pixels.ycbcr_enc) {
    case V4L2_YCBCR_ENC_709:
      return AVCOL_SPC_BT709;
    case V4L2_YCBCR_ENC_BT2020:
      return AVCOL_SPC_BT2020_NCL;
    default:
      return AVCOL_SPC_BT470BG;
  }
}

/// A driver may pad its rows. It gives the first plane's stride, and the others are in proportion.
void set_strides(AVFrame& picture, std::int64_t first_stride) {
  const auto pixel_format = static_cast<AVPixelFormat>(picture.format);
  LogCapture().check(av_image_fill_linesizes(picture.linesize, pixel_format, picture.width));
  const std::int64_t unpadded = picture.linesize[0];
  if (unpadded == 0 || first_stride <= unpadded) {
    return;
  }
  for (int& stride : picture.linesize) {
    stride = static_cast<int>(stride * first_stride / unpadded);
  }
}

Owned<AVCodecContext> open_jpeg_decoder() {
  const Owned<AVCodecParameters> parameters = own(avcodec_parameters_alloc());
  parameters->codec_type = AVMEDIA_TYPE_VIDEO;
  parameters->codec_id = AV_CODEC_ID_MJPEG;
  return open_decoder(*parameters);
}

Owned<AVFrame> decode_whole(AVCodecContext& decoder, const AVPacket& packet) {
  const LogCapture log;
  Owned<AVFrame> picture = own(av_frame_alloc());
  int status = avcodec_send_packet(&decoder, &packet);
  if (status >= 0) {
    status = avcodec_receive_frame(&decoder, picture.get());
  }
  if (status < 0) {
    throw damaged_frame(log.explain(status));
  }
  check_whole(*picture);
  return picture;
}

}  // namespace

CameraDecoder::CameraDecoder(const v4l2_pix_format& pixels)
    : pixels_(pixels), raw_format_(raw_format_of(pixels.pixelformat)) {}

Owned<AVFrame> CameraDecoder::decode(const AVPacket& packet) {
  if (packet.size == 0 || (packet.flags & AV_PKT_FLAG_CORRUPT) != 0) {
    throw damaged_frame("the driver has lost a part of it");
  }
  return raw_format_ == AV_PIX_FMT_NONE ? decompress(packet) : view_as_picture(packet);
}

Owned<AVFrame> CameraDecoder::decompress(const AVPacket& packet) {
  // Put back only after a whole picture. Most cameras send no Huffman tables, so a decoder would
  // keep for ever any that it had found in damaged bytes.
  Owned<AVCodecContext> decoder = std::move(jpeg_decoder_);
  if (decoder == nullptr) {
    decoder = open_jpeg_decoder();
  }
  Owned<AVFrame> picture = decode_whole(*decoder, packet);
  if (std::cmp_not_equal(picture->width, pixels_.width) ||
      std::cmp_not_equal(picture->height, pixels_.height)) {
    throw damaged_frame(fmt::format("it is {}x{}, not {}x{}", picture->width, picture->height,
                                    pixels_.width, pixels_.height));
  }
  jpeg_decoder_ = std::move(decoder);
  return picture;
}

Owned<AVFrame> CameraDecoder::view_as_picture(const AVPacket& packet) const {
  Owned<AVFrame> picture = own(av_frame_alloc());
  picture->width = static_cast<int>(pixels_.width);
  picture->height = static_cast<int>(pixels_.height);
  picture->format = raw_format_;
  picture->color_range = range_tag_of(pixels_);
  picture->colorspace = matrix_tag_of(pixels_);
  set_strides(*picture, pixels_.bytesperline);
  const int size = av_image_fill_pointers(picture->data, raw_format_, picture->height, packet.data,
                                          picture->linesize);
  if (size <= 0 || packet.size < size) {
    throw damaged_frame(fmt::format("it has {} bytes of {}", packet.size, size));
  }
  picture->buf[0] = av_buffer_ref(packet.buf);
  if (picture->buf[0] == nullptr) {
    throw std::bad_alloc();
  }
  return picture;
}

}  // namespace tagflow::media::detail
