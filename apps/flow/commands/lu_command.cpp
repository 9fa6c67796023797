#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include "flow/built_in.hpp"
#include "flow/checks/factors.hpp"
#include "flow/commands/commands.hpp"
#include "flow/files/in_step.hpp"
#include "flow/files/tables.hpp"
#include "flow/job.hpp"
#include "flow/models/lu.hpp"

namespace tagflow::flow_app {
namespace {

using Factor = float (Factors::*)(std::size_t, std::size_t) const;

Factors factors_in(const Arrays& results) {
  return {results[0].buffer().view<float>(), results[1].buffer().view<std::int32_t>()};
}

/// Writes a plane for each of `wanted`.
Output factor_output(const std::filesystem::path& path, std::vector<Factor> wanted,
                     std::vector<std::string> titles = {}) {
  if (named_file(path).kind.value_or(FileKind::text) != FileKind::text) {
    throw UsageError(fmt::format(R"("{}" gets text; name it .txt or .csv)", path.string()));
  }
  const auto content = [wanted = std::move(wanted)](const Arrays& results) {
    const Factors factors = factors_in(results);
    const std::size_t side = factors.side();
    std::vector<float> elements;
    for (const Factor factor : wanted) {
      for (std::size_t index = 0; index < side * side; ++index) {
        elements.push_back((factors.*factor)(index / side, index % side));
      }
    }
    return make_array({side, side, wanted.size()}, std::move(elements));
  };
  return {{path, FileKind::text}, content, std::move(titles)};
}

std::vector<Output> factor_outputs(const Arguments& arguments) {
  const bool has_purpose = arguments.checks || !arguments.output.empty() ||
                           !arguments.lower.empty() || !arguments.upper.empty() ||
                           !arguments.permutation.empty();
  return {factor_output(has_purpose || arguments.input.empty() ? arguments.output : "-",
                        {&Factors::lower, &Factors::upper, &Factors::permutation},
                        {"# L", "# U", "# P, where P A = L U"}),
          factor_output(arguments.lower, {&Factors::lower}),
          factor_output(arguments.upper, {&Factors::upper}),
          factor_output(arguments.permutation, {&Factors::permutation})};
}

DeviceArray<double> random_matrix(std::size_t side) {
  const AnyArray noise = make_array({side, side}, built_in_noise(0, side * side));
  return DeviceArray<double>(converted(noise, ElementType::float64));
}

}  // namespace

void run_lu(Runtime& runtime, const Arguments& arguments) {
  // As it was written, since rounding to floats can make a singular matrix regular.
  DeviceArray<double> matrix;
  const auto open = [&](InputFacts& facts, const std::stop_token& stop) {
    matrix = arguments.input.empty() ? random_matrix(static_cast<std::size_t>(arguments.side))
                                     : read_matrix(arguments.input, stop);
    return in_step({still_input(converted(matrix.untyped(), ElementType::float32))}, facts);
  };
  const auto judge = [&](const Arrays& results) {
    factors_in(results).require_regular(matrix.view());
  };
  const auto compare = [&](const Arrays& /*given*/, const Arrays& results) {
    return factors_in(results).deviation_from(matrix.view());
  };
  const auto describe = [&](const InputFacts& facts, std::uint64_t /*items*/) {
    return fmt::format("lu {} remap: a matrix of {}", arguments.remaps ? "with" : "without",
                       counted(facts.first_shape.height, "row"));
  };
  run_job(runtime, arguments,
          {.work = lu_model(arguments.remaps ? Remap::on : Remap::off, arguments.processor),
           .inputs = {arguments.input},
           .open = open,
           .outputs = factor_outputs(arguments),
           .judge = judge,
           .compare = compare,
           .describe = describe});
}

}  // namespace tagflow::flow_app
