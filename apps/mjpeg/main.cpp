#include <tagflow/media.hpp>
#include <tagflow/tagflow.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <ranges>

#include "flags/checks.hpp"
#include "flags/run_app.hpp"
#include "mjpeg/arguments.hpp"
#include "mjpeg/jpeg_encoder.hpp"
#include "mjpeg/strips.hpp"
#include "mjpeg/summary.hpp"

namespace tagflow::mjpeg {
namespace {

/// Opens the input, and notes its format for the output, which is opened later.
Skeleton auto read_input(const std::filesystem::path& path, media::VideoFormat& format) {
  return source("read", deferred([&path, &format](Firing& firing) {
                  media::VideoReader reader(path, firing.stop_token());
                  format = reader.format();
                  return reader;
                }));
}

Skeleton auto draw_input(const Pattern& pattern) {
  const auto draw = [&pattern](std::uint64_t frame) { return draw_pattern(pattern.format, frame); };
  return pipeline(from(std::views::iota(std::uint64_t{0}, pattern.length)),
                  farm(stage("draw", draw)));
}

Skeleton auto encode_whole(const EncoderSettings& settings) {
  return stage("encode", per_worker([settings] { return JpegEncoder(settings); }));
}

Skeleton auto encode_in_strips(const EncoderSettings& settings, int strips) {
  return scm(strips, split_into_strips,
             stage("encode", per_worker([settings] { return StripEncoder(settings); })),
             join_strips);
}

void transcode(Runtime& runtime, const Arguments& arguments) {
  media::VideoFormat format = arguments.pattern ? arguments.pattern->format : media::VideoFormat();
  std::optional<media::VideoWriter> writer;
  const auto open_output = [&] { return std::ref(writer.emplace(arguments.output, format)); };
  const auto write = sink("write", deferred(open_output));

  const auto run_from = [&](const Skeleton auto& frames) {
    const EncoderSettings& settings = arguments.encoder;
    if (arguments.strips == 0) {
      return runtime.run(pipeline(frames, farm(encode_whole(settings)), write));
    }
    return runtime.run(pipeline(frames, farm(encode_in_strips(settings, arguments.strips)), write));
  };
  const Report report = arguments.pattern ? run_from(draw_input(*arguments.pattern))
                                          : run_from(read_input(arguments.input, format));
  if (writer) {
    print_summary(report, writer->bytes_written());
  }
}

}  // namespace
}  // namespace tagflow::mjpeg

int main(int argc, char** argv) {
  using namespace tagflow;
  mjpeg::Arguments arguments;
  const auto declare = [&](CLI::App& command) { declare_arguments(command, arguments); };
  const auto run = [&](Runtime& runtime) {
    if (runtime.rank() == 0) {
      flags::refuse_to_overwrite(arguments.output, arguments.input);
    }
    mjpeg::transcode(runtime, arguments);
  };
  return flags::run_app(argc, argv,
                        {"tagflow-mjpeg", "Encodes video as Motion-JPEG.", declare, run});
}
