#include "vision/commands.hpp"

#include <tagflow/media/skeletons.hpp>
#include <tagflow/tagflow.hpp>

#include <string>
#include <tuple>
#include <utility>

#include "vision/files/annotation.hpp"
#include "vision/files/json_lines.hpp"
#include "vision/files/sinks.hpp"
#include "vision/frame_skeletons.hpp"
#include "vision/stream_skeletons.hpp"

namespace tagflow::vision {
namespace {

Skeleton auto read_input(const Arguments& arguments) {
  return live(flags::timing_of(arguments.live, Strictness::firm),
              media::read_frames(arguments.input));
}

void run_and_tell(Runtime& runtime, Program auto program) {
  flags::print_timing(runtime, "tagflow-vision", runtime.run(std::move(program)));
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
        sink("write lines", deferred([&arguments] { return LineSink(arguments.lines); }));
  }
  if (!arguments.drawing.empty()) {
    zip(frames, findings) | farm(stage("draw", draw)) |
        write_frames("write drawing", arguments.drawing);
  }
}

void run_analysis(Runtime& runtime, const Skeleton auto& analysis, const Arguments& arguments) {
  GraphBuilder graph;
  const auto frames = graph.add(read_input(arguments));
  const auto findings = frames | analysis;
  report(frames, findings, arguments);
  run_and_tell(runtime, graph);
}

}  // namespace

void run_filter(Runtime& runtime, const Arguments& arguments) {
  run_and_tell(
      runtime,
      pipeline(read_input(arguments),
               farm(pipeline(grey(), apply_operators(arguments.operators, arguments.tiles))),
               write_frames("write", arguments.frames)));
}

void run_binarize(Runtime& runtime, const Arguments& arguments) {
  const int tiles = arguments.tiles;
  run_and_tell(runtime,
               pipeline(read_input(arguments),
                        farm(pipeline(grey(), find_threshold(tiles), apply_threshold(tiles))),
                        write_frames("write", arguments.frames)));
}

void run_label(Runtime& runtime, const Arguments& arguments) {
  const int tiles = arguments.tiles;
  run_analysis(runtime, farm(pipeline(grey(), find_threshold(tiles), label_components(tiles))),
               arguments);
}

void run_segment(Runtime& runtime, const Arguments& arguments) {
  GraphBuilder graph;
  const auto frames = graph.add(read_input(arguments));
  const auto segments = frames | farm(pipeline(grey(), split_and_merge(arguments.tolerance)));
  report(frames, segments, arguments);
  if (!arguments.frames.empty()) {
    segments | farm(stage("paint", paint_segments)) | write_frames("write", arguments.frames);
  }
  run_and_tell(runtime, graph);
}

void run_track(Runtime& runtime, const Arguments& arguments) {
  run_analysis(runtime, track_objects(arguments.tracker), arguments);
}

void run_lanes(Runtime& runtime, const Arguments& arguments) {
  run_analysis(runtime, follow_lane(arguments.road_top), arguments);
}

}  // namespace tagflow::vision
