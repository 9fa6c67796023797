#include "plan/plan_file.hpp"

#include <fmt/core.h>
#include <cereal/types/string.hpp>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/open_file.hpp>

#include <stdexcept>

namespace tagflow::detail {
namespace {

struct PlanText {
  std::string text;
  /// Empty if it could be read.
  std::string problem;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(text, problem);
  }
};

PlanText read_plan_text(const std::string& path) {
  try {
    return {.text = read_small_file(path), .problem = ""};
  } catch (const std::runtime_error& error) {
    return {.text = "", .problem = error.what()};
  }
}

}  // namespace

Plan share_plan(Transport& transport, const std::string& path) {
  const PlanText content =
      exchange(transport, transport.rank() == 0 ? read_plan_text(path) : PlanText()).front();
  if (!content.problem.empty()) {
    throw UsageError(fmt::format("cannot read the plan \"{}\": {}", path, content.problem));
  }
  Plan plan = parse_plan(content.text, path);
  if (plan.ranks != transport.ranks()) {
    throw UsageError(fmt::format("the plan \"{}\" is for mpirun -np {}, but this job has {}", path,
                                 plan.ranks, transport.ranks()));
  }
  return plan;
}

}  // namespace tagflow::detail
