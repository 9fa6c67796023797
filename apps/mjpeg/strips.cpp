#include "mjpeg/strips.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <utility>

#include "mjpeg/jpeg_geometry.hpp"

namespace tagflow::mjpeg {
namespace {

// A marker is 0xFF and a code (ITU-T T.81, table B.1).
constexpr std::size_t marker_size = 2;
constexpr std::uint8_t marker_prefix = 0xFF;
constexpr std::uint8_t start_of_frame = 0xC0;
constexpr std::uint8_t start_of_scan = 0xDA;
constexpr std::uint8_t first_restart = 0xD0;
constexpr int restart_codes = 8;

/// The bytes of the header segment at `offset`: its marker, then a length that counts itself.
std::size_t segment_size(std::span<const std::uint8_t> file, std::size_t offset) {
  return marker_size + (std::size_t{file[offset + 2]} << 8) + file[offset + 3];
}

/// Where the header segment with this code starts. `file` must have one.
std::size_t find_segment(std::span<const std::uint8_t> file, std::uint8_t code) {
  std::size_t offset = marker_size;  // The start of the image is a marker alone.
  while (file[offset + 1] != code) {
    offset += segment_size(file, offset);
  }
  return offset;
}

void set_height(std::span<std::uint8_t> file, int height) {
  // After the marker, the length and the samples' precision.
  const std::size_t field = find_segment(file, start_of_frame) + 5;
  file[field] = static_cast<std::uint8_t>(height >> 8);
  file[field + 1] = static_cast<std::uint8_t>(height);
}

/// Makes each marker in `scan` the restart marker that follows its row of MCUs in the whole frame.
void number_restarts(std::span<std::uint8_t> scan, int first_mcu_row) {
  int mcu_row = first_mcu_row;
  while (void* prefix = std::memchr(scan.data(), marker_prefix, scan.size())) {
    const std::span marker(static_cast<std::uint8_t*>(prefix), marker_size);
    // A zero after the prefix says that it was data.
    if (marker[1] != 0) {
      marker[1] = static_cast<std::uint8_t>(first_restart + (mcu_row++ % restart_codes));
    }
    scan = {marker.data() + marker_size, scan.data() + scan.size()};
  }
}

EncoderSettings with_restart_markers(EncoderSettings settings) {
  settings.restart_markers = RestartMarkers::every_mcu_row;
  return settings;
}

}  // namespace

std::vector<Strip> split_into_strips(const media::Frame& frame, int parts) {
  if (parts < 1) {
    throw std::invalid_argument(fmt::format("a frame cannot be cut into {} strips", parts));
  }
  const media::VideoFormat& format = frame.format();
  check_fits_jpeg(format);
  const int mcu_rows = mcu_row_count(format);
  const int count = std::min(parts, mcu_rows);
  const auto top_of = [&](int strip) {
    return std::min(strip * mcu_rows / count * mcu_height(format), format.height);
  };

  std::vector<Strip> strips;
  strips.reserve(static_cast<std::size_t>(count));
  for (int strip = 0; strip < count; ++strip) {
    const int top = top_of(strip);
    strips.push_back({frame.rows(top, top_of(strip + 1) - top), top, format.height});
  }
  return strips;
}

StripEncoder::StripEncoder(const EncoderSettings& settings)
    : compressor_(with_restart_markers(settings)) {}

EncodedStrip StripEncoder::operator()(const Strip& strip) {
  media::VideoFormat format = as_encoded(strip.pixels.format());
  const bool first = strip.first_row == 0;
  const bool last = strip.first_row + format.height == strip.frame_height;
  format.height = strip.frame_height;

  // The strip is compressed as a picture of its own, and then edited to fit its place.
  const std::span<std::uint8_t> file = compressor_.compress(strip.pixels);
  const std::size_t scan_header = find_segment(file, start_of_scan);
  const std::span scan = file.subspan(scan_header + segment_size(file, scan_header));
  // Only the last strip keeps its end-of-image marker. In the others it becomes a restart marker.
  number_restarts(last ? scan.first(scan.size() - marker_size) : scan,
                  strip.first_row / mcu_height(format));
  if (first) {
    set_height(file, strip.frame_height);
  }
  return {format, Buffer::copy_of(std::as_bytes(first ? file : scan))};
}

media::JpegFrame join_strips(const std::vector<EncodedStrip>& strips) {
  if (strips.empty()) {
    throw std::invalid_argument("there are no strips to join");
  }
  std::size_t size = 0;
  for (const EncodedStrip& strip : strips) {
    size += strip.bytes.size();
  }
  Buffer file(size);
  auto next = file.edit().begin();
  for (const EncodedStrip& strip : strips) {
    next = std::ranges::copy(strip.bytes.view(), next).out;
  }
  return {strips.front().format, std::move(file)};
}

}  // namespace tagflow::mjpeg
