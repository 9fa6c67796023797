#include <tagflow/media.hpp>
#include <tagflow/tagflow.hpp>

#include <chrono>
#include <cstdint>
#include <optional>
#include <ranges>
#include <utility>

#include "flags/checks.hpp"
#include "flags/keep_going.hpp"
#include "flags/video_input.hpp"
#include "mjpeg/arguments.hpp"
#include "mjpeg/jpeg_encoder.hpp"
#include "mjpeg/steady_writer.hpp"
#include "mjpeg/strips.hpp"
#include "mjpeg/summary.hpp"

namespace tagflow::mjpeg {
namespace {

Skeleton auto draw_input(const Pattern& pattern, std::optional<Live> timing) {
  const media::Rational rate = pattern.format.frame_rate;
  if (timing) {
    timing->period = std::chrono::duration<double>(rate.denominator) / rate.numerator;
  }
  const auto draw = [&pattern](std::uint64_t frame) { return draw_pattern(pattern.format, frame); };
  return pipeline(live(timing, from(std::views::iota(std::uint64_t{0}, pattern.length))),
                  farm(stage("draw", draw)));
}

Skeleton auto encode_whole(const char* name, const EncoderSettings& settings) {
  return stage(name, per_worker([settings] { return JpegEncoder(settings); }));
}

Skeleton auto encode_in_strips(const EncoderSettings& settings, int strips) {
  return scm(strips, split_into_strips,
             stage("encode", per_worker([settings] { return StripEncoder(settings); })),
             join_strips);
}

/// In a live run, a frame that has too little time for `best` gets a cheaper encoding.
Stream<media::JpegFrame> encode(Stream<media::Frame>&& frames, const Skeleton auto& best,
                                const EncoderSettings& settings,
                                const std::optional<Live>& timing) {
  if (!timing) {
    return std::move(frames) | farm(best);
  }
  const auto fallback = encode_whole("encode cheaply", cheaper_than(settings));
  return std::move(frames) | deadline(timing->deadline, best, fallback);
}

void transcode(Runtime& runtime, const Arguments& arguments) {
  flags::VideoInput input("tagflow-mjpeg", arguments.input, arguments.reading);
  std::optional<media::VideoWriter> writer;
  const auto open_output = [&] {
    const media::VideoFormat format =
        arguments.pattern ? arguments.pattern->format : input.format();
    return SteadyWriter(writer.emplace(arguments.output, format));
  };
  // A recording is better for a late frame than for none.
  const std::optional<Live> timing = flags::timing_of(arguments.live, Strictness::soft);
  const EncoderSettings& settings = arguments.encoder;

  GraphBuilder graph;
  auto frames = arguments.pattern ? graph.add(draw_input(*arguments.pattern, timing))
                                  : graph.add(live(timing, input.read()));
  auto encoded = arguments.strips == 0
                     ? encode(std::move(frames), encode_whole("encode", settings), settings, timing)
                     : encode(std::move(frames), encode_in_strips(settings, arguments.strips),
                              settings, timing);
  std::move(encoded) | sink("write", deferred(open_output));
  const Report report = runtime.run(graph);
  if (writer) {
    print_summary(report, writer->bytes_written());
  }
  flags::print_timing(runtime, "tagflow-mjpeg", report);
  input.report_skipped(report);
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
  return flags::run_app_over_files(
      argc, argv, {"tagflow-mjpeg", "Encodes video as Motion-JPEG.", declare, run});
}
