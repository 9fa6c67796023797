#include "vision/commands.hpp"

#include <tagflow/graph/output_file.hpp>
#include <tagflow/tagflow.hpp>

#include <string>
#include <tuple>
#include <utility>

#include "flags/video_input.hpp"
#include "vision/files/annotation.hpp"
#include "vision/files/json_lines.hpp"
#include "vision/files/sinks.hpp"
#include "vision/frame_skeletons.hpp"
#include "vision/stream_skeletons.hpp"

namespace tagflow::vision {
namespace {

/// Runs the graph that `wire(frames)` attaches to the input.
void run_on_input(Runtime& runtime, const Arguments& arguments, const auto& wire) {
  flags::VideoInput input("tagflow-vision", arguments.input, arguments.reading);
  GraphBuilder graph;
  wire(graph.add(live(flags::timing_of(arguments.live, Strictness::firm), input.read())));
  const Report outcome = runtime.run(graph);
  flags::print_timing(runtime, "tagflow-vision", outcome);
  input.report_skipped(outcome);
}

Skeleton auto grey() {
  return stage("grey", media::to_grey);
}

Skeleton auto write_frames(const char* name, const std::filesystem::path& path) {
  return sink(name, deferred([&path] { return FrameSink(path); }));
}

/// Attaches whichever of the lines and the drawing are wanted.
void report(const auto& frames, const auto& findings, const Arguments& arguments) {
  const auto spell = [](const auto& found, Firing& firing) {
    return json_line(firing.age(), found);
  };
  const auto draw = [](const auto& both) { return annotate(std::get<0>(both), std::get<1>(both)); };
  if (!arguments.lines.empty()) {
    findings | farm(stage("json", spell)) |
        sink("write lines", deferred([&arguments] { return OutputFile(arguments.lines); }));
  }
  if (!arguments.drawing.empty()) {
    zip(frames, findings) | farm(stage("draw", draw)) |
        write_frames("write drawing", arguments.drawing);
  }
}

void run_analysis(Runtime& runtime, const Skeleton auto& analysis, const Arguments& arguments) {
  run_on_input(runtime, arguments, [&](const auto& frames) {
    const auto findings = frames | analysis;
    report(frames, findings, arguments);
  });
}

void run_on_grey(Runtime& runtime, const Skeleton auto& steps, const Arguments& arguments) {
  run_on_input(runtime, arguments, [&](Stream<media::Frame>&& frames) {
    std::move(frames) | farm(pipeline(grey(), steps)) | write_frames("write", arguments.frames);
  });
}

}  // namespace

void run_filter(Runtime& runtime, const Arguments& arguments) {
  run_on_grey(runtime, apply_operators(arguments.operators, arguments.tiles), arguments);
}

void run_binarize(Runtime& runtime, const Arguments& arguments) {
  const int tiles = arguments.tiles;
  run_on_grey(runtime, pipeline(find_threshold(tiles), apply_threshold(tiles)), arguments);
}

void run_label(Runtime& runtime, const Arguments& arguments) {
  const int tiles = arguments.tiles;
  run_analysis(runtime, farm(pipeline(grey(), find_threshold(tiles), label_components(tiles))),
               arguments);
}

void run_segment(Runtime& runtime, const Arguments& arguments) {
  run_on_input(runtime, arguments, [&](const auto& frames) {
    const auto segments = frames | farm(pipeline(grey(), split_and_merge(arguments.tolerance)));
    report(frames, segments, arguments);
    if (!arguments.frames.empty()) {
      segments | farm(stage("paint", paint_segments)) | write_frames("write", arguments.frames);
    }
  });
}

void run_track(Runtime& runtime, const Arguments& arguments) {
  run_analysis(runtime, track_objects(arguments.tracker), arguments);
}

void run_lanes(Runtime& runtime, const Arguments& arguments) {
  run_analysis(runtime, follow_lane(arguments.road_top), arguments);
}

}  // namespace tagflow::vision
