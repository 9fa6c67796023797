#include "dsp/plane_run.hpp"

#include <tagflow/media/raster.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <vector>

#include "flags/checks.hpp"
#include "numbers/number_reader.hpp"
#include "numbers/planes.hpp"

namespace tagflow::dsp {
namespace {

using Bytes = filters::Items<std::uint8_t>;

/// Appends to a plane, which must outlive it.
class Gatherer {
 public:
  explicit Gatherer(std::vector<std::uint8_t>& plane) : plane_(&plane) {}

  void operator()(const Bytes& bytes) { plane_->insert(plane_->end(), bytes.begin(), bytes.end()); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(*plane_);
  }

 private:
  std::vector<std::uint8_t>* plane_;
};

void check_lossless(const std::filesystem::path& output, const media::RasterFormat& format) {
  flags::check_usage([&] { media::check_writable_raster_name(output, format); });
}

/// Fills in `picture` on rank 0 alone, and gives every rank its format.
media::RasterFormat load_picture(Runtime& runtime, const std::filesystem::path& path,
                                 media::Raster& picture) {
  const auto load = [&picture](const std::string& name, Firing& firing) {
    try {
      picture = media::read_raster(name, firing.stop_token());
      return std::optional(picture.format);
    } catch (const CancelledError&) {
      return std::optional<media::RasterFormat>();  // Thrown here, it would count as a failure.
    }
  };
  const auto format = call(runtime, on_rank(0, stage("load", load)), path.string());
  if (!format) {
    throw CancelledError();
  }
  return *format;
}

std::vector<Bytes> cut_up(const Bytes& plane) {
  std::vector<Bytes> pieces;
  for (std::size_t first = 0; first < plane.size(); first += numbers::numbers_per_read) {
    pieces.push_back(plane.slice(first, std::min(numbers::numbers_per_read, plane.size() - first)));
  }
  return pieces;
}

}  // namespace

void run_on_planes(Runtime& runtime, const Arguments& arguments, const PlaneFilters& make_filters) {
  if (arguments.input.kind.value_or(numbers::FileKind::picture) != numbers::FileKind::picture) {
    throw UsageError("this graph is for pictures; name one, such as a .png or .pgm file");
  }
  check_lossless(arguments.output.path, {});
  media::Raster picture;
  const media::RasterFormat format = load_picture(runtime, arguments.input.path, picture);
  check_lossless(arguments.output.path, format);

  const auto filters = make_filters(format.width);
  std::vector<std::vector<std::uint8_t>> results(format.bytes_per_pixel());
  GraphBuilder graph;
  for (std::size_t plane = 0; plane < results.size(); ++plane) {
    graph.add(from(cut_up(Bytes(numbers::plane_of(picture, plane))))) | filters |
        sink("gather", Gatherer(results[plane]));
  }
  if (!runtime.run(graph).cancelled && runtime.rank() == 0) {
    media::write_raster(arguments.output.path, numbers::join_planes(format, results));
  }
}

}  // namespace tagflow::dsp
