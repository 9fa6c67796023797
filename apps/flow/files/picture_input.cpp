#include "flow/files/picture_input.hpp"

#include <fmt/core.h>
#include <tagflow/media/raster.hpp>
#include <tagflow/media/video_reader.hpp>

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

#include "flags/input_flags.hpp"
#include "flags/remarks.hpp"
#include "flow/files/frame_planes.hpp"

namespace tagflow::flow_app {
namespace {

AnyArray exact_planes(const media::Raster& raster) {
  const media::RasterFormat& format = raster.format;
  const auto channels = static_cast<std::size_t>(format.channels);
  const AnyArray pixels(format.bits == 8 ? ElementType::uint8 : ElementType::uint16,
                        {channels, format.pixel_count()}, raster.samples);
  return reshaped(transposed(pixels), {static_cast<std::size_t>(format.width),
                                       static_cast<std::size_t>(format.height), channels});
}

/// The planes before the last, which is their alpha, as they show on a white page.
AnyArray over_white(const DeviceArray<std::uint8_t>& planes) {
  const Shape shape{planes.shape().width, planes.shape().height, planes.shape().depth - 1};
  const std::span levels = planes.view();
  const std::span alpha = levels.subspan(element_count(shape));
  std::vector<std::uint8_t> shown(element_count(shape));
  for (std::size_t index = 0; index < shown.size(); ++index) {
    const int shade = (255 - levels[index]) * alpha[index % alpha.size()];
    shown[index] = static_cast<std::uint8_t>(255 - ((shade + 127) / 255));
  }
  return make_array(shape, std::move(shown));
}

/// `depth` is 1 or 3.
AnyArray plain_planes(const media::Raster& raster, std::size_t depth) {
  const DeviceArray<std::uint8_t> all(in_bytes(exact_planes(raster)));
  const DeviceArray<std::uint8_t> levels(raster.format.has_alpha() ? over_white(all)
                                                                   : all.untyped());
  const Shape own = levels.shape();
  const Shape wanted{own.width, own.height, depth};
  if (depth <= own.depth) {
    return reshaped(depth < own.depth ? to_ycbcr(levels) : levels.untyped(), wanted);
  }
  std::vector<std::uint8_t> repeated;
  for (std::size_t plane = 0; plane < depth; ++plane) {
    repeated.insert(repeated.end(), levels.view().begin(), levels.view().end());
  }
  return make_array(wanted, std::move(repeated));
}

void note_losses(const NamedFile& file, const media::RasterFormat& format, InputFacts& facts) {
  if (format.has_alpha()) {
    facts.remarks.push_back(
        fmt::format(R"("{}" has alpha, and was laid over white)", file.path.string()));
  }
  if (format.bits > 8) {
    facts.remarks.push_back(fmt::format(R"("{}" was scaled to 8 bits)", file.path.string()));
  }
}

std::vector<ArrayInput> open_rasters(const std::vector<NamedFile>& files, Planes planes,
                                     InputFacts& facts, const std::stop_token& stop) {
  std::vector<media::Raster> rasters;
  std::size_t depth = 1;
  for (const NamedFile& file : files) {
    rasters.push_back(media::read_raster(file.path, stop));
    depth = rasters.back().format.has_colour() && planes != Planes::grey ? 3 : depth;
  }
  std::vector<ArrayInput> inputs;
  for (auto file = files.begin(); const media::Raster& raster : rasters) {
    if (planes == Planes::exact) {
      facts.picture_bits = raster.format.bits;
      inputs.push_back(still_input(exact_planes(raster)));
    } else {
      note_losses(*file++, raster.format, facts);
      inputs.push_back(still_input(plain_planes(raster, depth)));
    }
  }
  return inputs;
}

using SharedReader = std::shared_ptr<media::VideoReader>;

media::VideoFormat format_for_all(const std::vector<SharedReader>& readers, Planes planes) {
  const auto video = std::ranges::find_if_not(readers, &media::VideoReader::is_picture);
  media::VideoFormat format = (video != readers.end() ? *video : readers.front())->format();
  for (const SharedReader& reader : readers) {
    if (format.layout == media::ChromaLayout::grey) {
      format.layout = reader->format().layout;
    }
  }
  if (planes == Planes::grey) {
    format.layout = media::ChromaLayout::grey;
    format.range = media::ColourRange::full;
  }
  return format;
}

void note_conversions(const NamedFile& file, const media::VideoReader& reader,
                      const media::VideoFormat& shared, InputFacts& facts) {
  std::ranges::copy(flags::remarks_on_input(file.path, reader), std::back_inserter(facts.remarks));
  if (reader.is_picture()) {
    facts.remarks.push_back(fmt::format(
        R"("{}" was read like a video, as 8-bit YCbCr with no alpha)", file.path.string()));
  }
  const bool has_colour = reader.format().plane_count() > 1 && shared.plane_count() > 1;
  if (has_colour && reader.format().matrix != shared.matrix) {
    facts.remarks.push_back(fmt::format(
        R"("{}" has another colour matrix, so its colours are a little off)", file.path.string()));
  }
}

/// Gives a video's planes once for each period, since an array cannot tell how long it is shown.
class SteadyPlanes {
 public:
  SteadyPlanes(SharedReader reader, const media::VideoFormat& format)
      : reader_(std::move(reader)), format_(format) {}

  std::optional<AnyArray> operator()(Firing& firing) {
    while (periods_left_ < 0.5) {
      const std::optional<media::Frame> frame = (*reader_)(firing);
      if (!frame) {
        return std::nullopt;
      }
      const media::Rational shown = frame->format().periods_shown;
      periods_left_ += static_cast<double>(shown.numerator) / shown.denominator;
      planes_ = planes_of(*frame, format_);
    }
    periods_left_ -= 1;
    return planes_;
  }

 private:
  SharedReader reader_;
  media::VideoFormat format_;
  AnyArray planes_;
  double periods_left_ = 0;
};

std::vector<ArrayInput> open_videos(const std::vector<NamedFile>& files, Planes planes,
                                    InputFacts& facts, const std::stop_token& stop) {
  std::vector<SharedReader> readers(files.size());
  std::ranges::transform(files, readers.begin(), [&](const NamedFile& file) {
    media::ReadOptions options = facts.reading;
    if (!flags::may_be_raw(file.path)) {
      options.raw.reset();
    }
    return std::make_shared<media::VideoReader>(file.path, options, stop);
  });
  const media::VideoFormat format = facts.video.emplace(format_for_all(readers, planes));
  std::vector<ArrayInput> inputs;
  for (auto file = files.begin(); const SharedReader& reader : readers) {
    note_conversions(*file++, *reader, format, facts);
    inputs.push_back({SteadyPlanes(reader, format), reader->is_picture()});
  }
  return inputs;
}

}  // namespace

std::vector<ArrayInput> open_pictures(const std::vector<NamedFile>& files, Planes planes,
                                      InputFacts& facts, const std::stop_token& stop) {
  const bool has_video = std::ranges::count(files, FileKind::video, &NamedFile::kind) > 0;
  return (has_video ? open_videos : open_rasters)(files, planes, facts, stop);
}

}  // namespace tagflow::flow_app
