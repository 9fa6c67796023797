#include "dsp/signal_run.hpp"

#include <fmt/core.h>
#include <tagflow/media/raster.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <utility>

#include "flags/checks.hpp"
#include "flags/remarks.hpp"
#include "numbers/sinks.hpp"
#include "numbers/source.hpp"

namespace tagflow::dsp {
namespace {

void check_output_name(const numbers::NamedFile& output, const numbers::Layout& layout) {
  flags::check_usage([&] {
    if (output.kind == numbers::FileKind::picture) {
      media::check_writable_raster_name(output.path, {.channels = layout.channels});
    } else if (output.kind == numbers::FileKind::sound) {
      numbers::SoundWriter::check_name(output.path);
    }
  });
}

void check_kinds(const Arguments& arguments, const SignalShape& shape) {
  const bool reads_picture = arguments.input.kind == numbers::FileKind::picture;
  const bool writes_picture = arguments.output.kind == numbers::FileKind::picture;
  if ((reads_picture || writes_picture) && !shape.suits_pictures) {
    throw UsageError("this graph is for signals; dct, rgb2yuv and predict are for pictures");
  }
  if (writes_picture && !reads_picture && arguments.dimensions.width == 0) {
    throw UsageError("numbers do not tell a picture's size; add --width");
  }
  const bool is_sized = arguments.dimensions.width != 0 || arguments.dimensions.height != 0;
  if (is_sized && reads_picture) {
    throw UsageError("--width and --height are for numbers, and the input is a picture");
  }
  check_output_name(arguments.output, shape.output);
}

int output_rate(const numbers::Dimensions& given, const numbers::Dimensions& found,
                const SignalShape& shape) {
  const int own_rate = found.rate != 0 ? found.rate : shape.usual_rate;
  const std::int64_t rate = given.rate != 0 ? given.rate : own_rate;
  return std::max(static_cast<int>((rate + (shape.decimation / 2)) / shape.decimation), 1);
}

/// `found` is read when the sink is made, which is after the source.
void write_output(Stream<filters::Items<float>> results, const Arguments& arguments,
                  const SignalShape& shape, const numbers::Dimensions& found,
                  numbers::Remarks& remarks) {
  const std::filesystem::path& path = arguments.output.path;
  const numbers::Dimensions& given = arguments.dimensions;
  const auto write_with = [&results](auto make) {
    std::move(results) | sink("write", deferred(make));
  };
  switch (arguments.output.kind.value_or(numbers::FileKind::raw)) {
    case numbers::FileKind::raw:
      std::move(results) | filters::file_writer<float>(path);
      break;
    case numbers::FileKind::text:
      write_with([&] { return numbers::TextSink(path); });
      break;
    case numbers::FileKind::sound:
      write_with([&] {
        return numbers::SoundSink(path, output_rate(given, found, shape), shape.output, remarks);
      });
      break;
    case numbers::FileKind::picture:
      write_with([&] {
        return numbers::PictureSink(path, given.width != 0 ? given : found, shape.output, remarks);
      });
      break;
  }
}

numbers::Remarks remarks_on_length(std::uint64_t numbers,
                                   const filters::FilterGraph<float, float>& filters,
                                   const SignalShape& shape) {
  if (const std::uint64_t rest = numbers % static_cast<std::uint64_t>(shape.block); rest > 0) {
    return {
        fmt::format("the last {} of the input's {} numbers made no whole block of {}, and "
                    "gave no output",
                    rest, numbers, shape.block)};
  }
  if (numbers > 0 && filters.outputs_for(numbers) == 0U) {
    return {
        fmt::format("the input is too short to give any output; it ends after number {}", numbers)};
  }
  return {};
}

}  // namespace

void run_on_signal(Runtime& runtime, const Arguments& arguments,
                   const filters::FilterGraph<float, float>& filters, const SignalShape& shape) {
  check_kinds(arguments, shape);
  // Only the ranks that open the files fill these in, so each remark is made once.
  numbers::InputFacts input;
  numbers::Remarks output_remarks;
  const auto open = [&](Firing& firing) {
    return numbers::NumberSource(arguments.input, shape.input, input, firing.stop_token());
  };

  GraphBuilder graph;
  write_output(graph.add(source("read", deferred(open))) | filters, arguments, shape,
               input.dimensions, output_remarks);
  if (!runtime.run(graph).cancelled) {
    flags::print_remarks("tagflow-dsp", input.remarks);
    flags::print_remarks("tagflow-dsp", remarks_on_length(input.numbers, filters, shape));
    flags::print_remarks("tagflow-dsp", output_remarks);
  }
}

}  // namespace tagflow::dsp
