#include "plan/plan_file.hpp"

#include <fmt/core.h>
#include <cereal/types/string.hpp>
#include <tagflow/graph/error.hpp>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace tagflow::detail {
namespace {

/// Several times what the most steps take.
constexpr std::size_t largest_plan_bytes = std::size_t{4} << 20;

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
  std::ifstream file(path, std::ios::binary);
  PlanText content;
  std::array<char, 4096> piece{};
  while (file && content.text.size() <= largest_plan_bytes) {
    file.read(piece.data(), piece.size());
    content.text.append(piece.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (content.text.size() > largest_plan_bytes) {
    return {.text = "", .problem = "it is over a plan's limit of 4 MiB"};
  }
  if (!file.eof()) {
    content.problem = std::generic_category().message(errno);
  }
  return content;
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
