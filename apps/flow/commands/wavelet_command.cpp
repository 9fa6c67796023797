#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <iterator>
#include <stdexcept>

#include "flow/built_in.hpp"
#include "flow/checks/picture_checks.hpp"
#include "flow/commands/commands.hpp"
#include "flow/files/picture_input.hpp"
#include "flow/job.hpp"
#include "flow/models/wavelet.hpp"
#include "flow/wavelet_pictures.hpp"
#include "numbers/kinds.hpp"

namespace tagflow::flow_app {
namespace {

/// Its exits are the coefficients and the restored picture.
opencl::MetaPipeline there_and_back(int levels, opencl::Processor processor) {
  opencl::MetaPipeline both = wavelet_pipeline(levels, processor);
  const opencl::MetaPipeline back = inverse_wavelet_pipeline(levels, processor);
  both.stages.insert(both.stages.end(), back.stages.begin(), back.stages.end());
  both.intermediates.push_back({both.exits.front(), back.entrances.front()});
  std::ranges::copy(back.intermediates, std::back_inserter(both.intermediates));
  both.exits.push_back(back.exits.front());
  return both;
}

ArrayInput open_exactly(const std::filesystem::path& path, InputFacts& facts,
                        const std::stop_token& stop) {
  return path.empty() ? still_input(built_in_rings(0.5))
                      : open_pictures({pixel_file(path)}, Planes::exact, facts, stop).front();
}

Job forward_job(const Arguments& arguments, int& bits) {
  if (!arguments.coefficients.empty() && numbers::extension_of(arguments.coefficients) != "png") {
    throw UsageError("--exact must name a .png file");
  }
  const auto open = [&](InputFacts& facts, const std::stop_token& stop) {
    const ArrayInput input = open_exactly(arguments.input, facts, stop);
    bits = facts.picture_bits;
    if (!arguments.coefficients.empty() && (facts.video || bits > 8)) {
      throw std::runtime_error("--exact is for a still picture of 8 bits; use --restored");
    }
    return in_step({converting(input, ElementType::int32)}, facts);
  };
  const auto view = [&](const Arrays& results) {
    return view_of_wavelets(results[0], arguments.levels, bits);
  };
  const auto stored = [](const Arrays& results) { return stored_wavelets(results[0]); };
  const auto restored = [&bits](const Arrays& results) {
    return converted(results[1], bits > 8 ? ElementType::uint16 : ElementType::uint8);
  };
  const auto compare = [&arguments](const Arrays& given, const Arrays& results) {
    return wavelet_deviation(Coefficients(given[0]), arguments.levels, Coefficients(results[0]),
                             Coefficients(results[1]));
  };
  const bool comes_back = arguments.checks || !arguments.restored.empty();
  return {.work = (comes_back ? there_and_back : wavelet_pipeline)(arguments.levels,
                                                                   arguments.processor),
          .inputs = {arguments.input},
          .open = open,
          .outputs = {{pixel_file(arguments.output), view},
                      {pixel_file(arguments.coefficients), stored},
                      {pixel_file(arguments.restored), restored}},
          .compare = compare};
}

void require_byte_levels(const Arrays& results) {
  const auto [least, most] = std::ranges::minmax(results[0].buffer().view<std::int32_t>());
  if (least < 0 || most > 255) {
    throw std::runtime_error(fmt::format(
        "the inverse gives levels from {} to {}; give the --levels of the transform", least, most));
  }
}

Job inverse_job(const Arguments& arguments) {
  const auto open = [&arguments](InputFacts& facts, const std::stop_token& stop) {
    ArrayInput input = open_exactly(arguments.input, facts, stop);
    if (facts.picture_bits != 16) {
      throw std::runtime_error(
          fmt::format(R"("{}" is no exact transform; write one with --exact FILE.png)",
                      arguments.input.string()));
    }
    input.next = [next = input.next](Firing& firing) {
      return wavelets_stored_in(next(firing).value_or(AnyArray()));
    };
    return in_step({input}, facts);
  };
  // The transform is one to one, so it proves its inverse.
  const auto compare = [&arguments](const Arrays& given, const Arrays& results) {
    const Coefficients picture(results[0]);
    return wavelet_deviation(picture, arguments.levels, Coefficients(given[0]), picture);
  };
  return {.work = inverse_wavelet_pipeline(arguments.levels, arguments.processor),
          .inputs = {arguments.input},
          .open = open,
          .outputs = {{pixel_file(arguments.output)}},
          .judge = require_byte_levels,
          .compare = compare};
}

}  // namespace

void run_wavelet(Runtime& runtime, const Arguments& arguments) {
  int bits = 8;
  Job job = arguments.is_inverse ? inverse_job(arguments) : forward_job(arguments, bits);
  job.describe = [&arguments](const InputFacts& facts, std::uint64_t items) {
    return fmt::format("{}dwt of {}: {} of {}", arguments.is_inverse ? "inverse " : "",
                       counted(static_cast<std::uint64_t>(arguments.levels), "level"),
                       counted(items, "picture"), to_string(facts.first_shape));
  };
  run_job(runtime, arguments, job);
}

}  // namespace tagflow::flow_app
