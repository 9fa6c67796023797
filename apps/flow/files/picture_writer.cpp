#include "flow/files/picture_writer.hpp"

#include <fmt/core.h>
#include <tagflow/media.hpp>

#include <stdexcept>
#include <utility>

#include "flow/files/frame_planes.hpp"
#include "numbers/kinds.hpp"

namespace tagflow::flow_app {
namespace {

constexpr std::size_t longest_side = std::size_t{1} << 20;

void check_picture_shape(const Shape& shape) {
  if (element_count(shape) == 0 || shape.depth > 4 || shape.width > longest_side ||
      shape.height > longest_side) {
    throw std::runtime_error(
        fmt::format("a result of {} is no picture, which has 1 to 4 planes", to_string(shape)));
  }
}

media::Raster raster_of(const AnyArray& array) {
  const Shape& shape = array.shape();
  const bool is_deep = array.type() == ElementType::uint16;
  const AnyArray planes = is_deep ? array : in_bytes(array);
  return {{static_cast<int>(shape.width), static_cast<int>(shape.height),
           static_cast<int>(shape.depth), is_deep ? 16 : 8},
          transposed(reshaped(planes, {shape.width * shape.height, shape.depth})).buffer()};
}

/// The planes are in the colours of `video`, if there is one. Any alpha is left out.
media::Frame frame_from(const AnyArray& array, const std::optional<media::VideoFormat>& video) {
  const Shape shape{array.shape().width, array.shape().height, array.shape().depth < 3 ? 1U : 3U};
  const DeviceArray<std::uint8_t> planes(in_bytes(reshaped(array, shape)));
  if (video) {
    return frame_of(planes, *video);
  }
  return frame_of(shape.depth == 3 ? DeviceArray<std::uint8_t>(to_ycbcr(planes)) : planes,
                  {.layout = media::ChromaLayout::yuv444, .range = media::ColourRange::full});
}

class StillWriter final : public ArrayWriter {
 public:
  StillWriter(std::filesystem::path path, const InputFacts& facts)
      : path_(std::move(path)), video_(facts.video) {}

  void write(const AnyArray& array) override {
    if (std::exchange(has_written_, true)) {
      throw std::runtime_error("a picture holds only one item; name a video, such as out.mkv");
    }
    check_picture_shape(array.shape());
    if (video_ || numbers::extension_of(path_).starts_with("jp")) {
      media::write_picture(path_, frame_from(array, video_));
    } else {
      media::write_raster(path_, raster_of(array));
    }
  }

  void finish(Firing& firing) override {
    if (!has_written_ && !firing.stop_token().stop_requested()) {
      throw std::runtime_error("the input is empty, and so gives no picture");
    }
  }

 private:
  std::filesystem::path path_;
  std::optional<media::VideoFormat> video_;
  bool has_written_ = false;
};

class FramesWriter final : public ArrayWriter {
 public:
  FramesWriter(const std::filesystem::path& path, const InputFacts& facts)
      : writer_(path), video_(facts.video) {}

  void write(const AnyArray& array) override {
    check_picture_shape(array.shape());
    writer_.write(frame_from(array, video_));
  }

  void finish(Firing& firing) override { writer_.finish(firing); }

 private:
  media::VideoWriter writer_;
  std::optional<media::VideoFormat> video_;
};

}  // namespace

std::unique_ptr<ArrayWriter> picture_writer(const NamedFile& file, const InputFacts& facts) {
  if (file.kind == FileKind::picture) {
    return std::make_unique<StillWriter>(file.path, facts);
  }
  return std::make_unique<FramesWriter>(file.path, facts);
}

}  // namespace tagflow::flow_app
