#include <fmt/core.h>

#include "flow/built_in.hpp"
#include "flow/checks/picture_checks.hpp"
#include "flow/commands/commands.hpp"
#include "flow/files/picture_input.hpp"
#include "flow/job.hpp"
#include "flow/models/blend.hpp"

namespace tagflow::flow_app {

void run_blend(Runtime& runtime, const Arguments& arguments) {
  const auto open = [&](InputFacts& facts, const std::stop_token& stop) {
    if (arguments.input.empty()) {
      return in_step({still_input(built_in_rings(0.3)), still_input(built_in_rings(0.7))}, facts);
    }
    const std::vector files{pixel_file(arguments.input), pixel_file(arguments.second_input)};
    return of_one_shape(in_step(open_pictures(files, Planes::colour, facts, stop), facts),
                        "scale or crop one of them");
  };
  const auto compare = [&](const Arrays& given, const Arrays& results) {
    return blend_deviation(Levels(given[0]), Levels(given[1]), arguments.alpha, Levels(results[0]));
  };
  const auto describe = [&](const InputFacts& facts, std::uint64_t items) {
    return fmt::format("blend with alpha {}: {} of {}", arguments.alpha, counted(items, "picture"),
                       to_string(facts.first_shape));
  };
  run_job(runtime, arguments,
          {.work = blend_model(arguments.alpha, arguments.processor),
           .inputs = {arguments.input, arguments.second_input},
           .open = open,
           .outputs = {{pixel_file(arguments.output)}},
           .compare = compare,
           .describe = describe});
}

}  // namespace tagflow::flow_app
