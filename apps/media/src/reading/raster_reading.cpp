#include <tagflow/media/picture.hpp>
#include <tagflow/media/raster.hpp>

#include <stdexcept>
#include <utility>

#include "ffmpeg/pixel_converter.hpp"
#include "ffmpeg/raster_mapping.hpp"
#include "file_errors.hpp"
#include "reading/decoding_source.hpp"
#include "reading/demuxer.hpp"
#include "reading/jpeg_picture.hpp"
#include "reading/orientation.hpp"
#include "size_limits.hpp"

namespace tagflow::media {
namespace {

Raster decode_raster(detail::Demuxer& demuxer) {
  if (demuxer.is_picture() && demuxer.parameters().codec_id == AV_CODEC_ID_MJPEG &&
      detail::suits_libjpeg(demuxer.picture_file())) {
    const Frame frame = detail::decode_jpeg(demuxer.picture_file());
    return detail::to_raster(detail::copy_to_picture(frame, frame.format().layout),
                             frame.format().matrix);
  }
  detail::DecodingSource source(demuxer);
  detail::Owned<AVFrame> picture = source.next_as_decoded();
  if (picture == nullptr) {
    throw std::runtime_error("it is cut short before its pixels");
  }
  // Damage may be told only after the picture.
  source.next_as_decoded();
  detail::check_size_limits(picture->width, picture->height);
  const detail::Orientation orientation = detail::orientation_of(*picture);
  return detail::upright(detail::to_raster(std::move(picture), demuxer.format().matrix),
                         orientation);
}

}  // namespace

Raster read_raster(const std::filesystem::path& path, const std::stop_token& stop) {
  return detail::while_reading(path, stop, [&] {
    detail::InputFile input(detail::open_for_reading(path), stop);
    detail::Demuxer demuxer(input, path);
    // An animated PNG is shown as its first frame wherever a still is needed.
    if (demuxer.is_uncompressed() || (!demuxer.is_picture() && !has_picture_name(path))) {
      throw std::runtime_error("it is a video; name a picture");
    }
    return decode_raster(demuxer);
  });
}

}  // namespace tagflow::media
