#include <tagflow/media/video_reader.hpp>
#include <tagflow/media/video_writer.hpp>

#include <vector>

#include "bench/fields/benches.hpp"
#include "mjpeg/blocks/blocks.hpp"
#include "mjpeg/encoder_settings.hpp"

namespace tagflow::bench {
namespace {

void transform_plane(const media::Frame& frame, int plane, const mjpeg::BlockQuantiser& quantiser,
                     std::vector<std::int16_t>& coefficients) {
  const fields::Array blocks = mjpeg::cut_into_blocks(frame, plane);
  const std::span samples = blocks.view();
  coefficients.resize(samples.size());
  for (std::size_t first = 0; first < samples.size(); first += mjpeg::block_area) {
    mjpeg::transform_block(samples.subspan(first, mjpeg::block_area), quantiser,
                           std::span(coefficients).subspan(first, mjpeg::block_area));
  }
}

}  // namespace

void encode_blocks_in_a_loop(const std::string& input, const std::string& output) {
  const int quality = mjpeg::EncoderSettings().quality;
  const mjpeg::BlockQuantiser luma = mjpeg::standard_quantiser(0, quality);
  const mjpeg::BlockQuantiser chroma = mjpeg::standard_quantiser(1, quality);
  media::VideoReader reader(input);
  media::VideoWriter writer(output);
  mjpeg::BlockCoder coder;
  std::array<std::vector<std::int16_t>, 3> planes;
  while (const std::optional<media::Frame> frame = reader.read()) {
    transform_plane(*frame, 0, luma, planes[0]);
    transform_plane(*frame, 1, chroma, planes[1]);
    transform_plane(*frame, 2, chroma, planes[2]);
    writer.write(coder(frame->format(), quality, {planes[0], planes[1], planes[2]}));
  }
  writer.finish();
}

}  // namespace tagflow::bench
