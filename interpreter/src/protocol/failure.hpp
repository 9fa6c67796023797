#pragma once

#include <tagflow/graph/error.hpp>
#include <tagflow/graph/graph.hpp>

#include <cstdint>
#include <exception>
#include <optional>
#include <string>

namespace tagflow::detail {

/// An Error in a form that crosses ranks, with what is needed to tell which came first.
struct Failure {
  enum class Phase : std::uint8_t { refused, interrupted, rank_left, opening, running };

  Phase phase = Phase::refused;
  Age age = 0;
  NodeId node = 0;
  std::string message{};
  ErrorOrigin origin{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(phase, age, node, message, origin);
  }
};

/// The Error of a run that another rank never joined. What made that rank leave is the real cause.
class RankLeftError : public Error {
 public:
  using Error::Error;
};

/// A run that could not begin, through no node's fault.
Failure refusal(const std::string& reason);
Failure rank_left(Rank rank);

/// A run that was started after a signal had asked the program to end.
Failure interruption();

/// Keeps the earlier of the two by age, node and index: the one that a sequential run reports.
void keep_first(std::optional<Failure>& first, const Failure& candidate);

std::exception_ptr to_exception(const Failure& failure);

/// What the exception that is being handled says. Call it only inside a `catch` block.
std::string current_exception_message();

}  // namespace tagflow::detail
