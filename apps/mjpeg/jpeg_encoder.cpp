#include "mjpeg/jpeg_encoder.hpp"

#include <span>

#include "mjpeg/jpeg_geometry.hpp"

namespace tagflow::mjpeg {

media::JpegFrame JpegEncoder::operator()(const media::Frame& frame) {
  // A copy of just the right size is cheap, and spares each frame in flight the worst case's room.
  return {as_encoded(frame.format()), Buffer::copy_of(std::as_bytes(compressor_.compress(frame)))};
}

}  // namespace tagflow::mjpeg
