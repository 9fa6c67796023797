#include "protocol/failure.hpp"

#include <fmt/core.h>

#include <tuple>

namespace tagflow::detail {
namespace {

/// A message has no room for the path of a deep recursion.
std::string spell_briefly(Tag tag) {
  constexpr std::size_t longest_path = 32;
  const std::size_t depth = tag.path.size();
  if (depth <= longest_path) {
    return to_string(tag);
  }
  tag.path.resize(longest_path);
  return fmt::format("{}... ({} deep)", to_string(tag), depth);
}

}  // namespace

std::string spell_failure(const ErrorOrigin& origin) {
  return spell_failure(origin, "at " + spell_briefly(origin.tag.value_or(Tag())));
}

std::string spell_failure(const ErrorOrigin& origin, const std::string& moment) {
  return fmt::format("node \"{}\" failed {} on rank {}: {}", origin.node, moment,
                     origin.rank.value_or(0), origin.reason);
}

Failure refusal(const std::string& reason) {
  return {.phase = Failure::Phase::refused, .message = reason, .origin = {.reason = reason}};
}

Failure rank_left(Rank rank) {
  Failure failure = refusal(fmt::format(
      "rank {} ended its runtime without starting this run; every rank must start every run",
      rank));
  failure.phase = Failure::Phase::rank_left;
  failure.origin.rank = rank;
  return failure;
}

Failure interruption() {
  return {.phase = Failure::Phase::interrupted};
}

Age first_discarded_age(const Failure& failure) {
  const bool has_age =
      failure.phase == Failure::Phase::running || failure.phase == Failure::Phase::finishing;
  return has_age ? failure.age + 1 : 0;
}

bool keep_first(std::optional<Failure>& first, const Failure& candidate) {
  const auto order = [](const Failure& failure) {
    return std::tie(failure.phase, failure.age, failure.node, failure.origin.tag,
                    failure.origin.rank);
  };
  const bool is_first = !first || order(candidate) < order(*first);
  if (is_first) {
    first = candidate;
  }
  return is_first;
}

std::exception_ptr to_exception(const Failure& failure) {
  if (failure.phase == Failure::Phase::interrupted) {
    return std::make_exception_ptr(CancelledError());
  }
  if (failure.phase == Failure::Phase::rank_left) {
    return std::make_exception_ptr(RankLeftError(failure.message, failure.origin));
  }
  return std::make_exception_ptr(Error(failure.message, failure.origin));
}

}  // namespace tagflow::detail
