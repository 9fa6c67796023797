#include "mjpeg/jpeg_encoder.hpp"

#include <span>

namespace tagflow::mjpeg {

media::JpegFrame JpegEncoder::operator()(const media::Frame& frame) {
  media::VideoFormat format = frame.format();
  format.range = media::ColourRange::full;
  // A copy of just the right size is cheap, and spares each frame in flight the worst case's room.
  return {format, Buffer::copy_of(std::as_bytes(compressor_.compress(frame)))};
}

}  // namespace tagflow::mjpeg
