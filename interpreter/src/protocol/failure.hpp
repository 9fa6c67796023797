#pragma once

#include <tagflow/graph/error.hpp>
#include <tagflow/graph/structure.hpp>

#include <cstdint>
#include <exception>
#include <optional>
#include <string>

namespace tagflow::detail {

/// An Error in a form that crosses ranks, with what is needed to tell which came first.
struct Failure {
  enum class Phase : std::uint8_t {
    refused,
    interrupted,
    rank_left,
    opening,
    running,
    finishing,
    stalled
  };

  Phase phase = Phase::refused;
  StreamId stream = 0;
  Age age = 0;
  NodeId node = 0;
  /// The node is a head that has met the failure of a stream that it reads, and has no message.
  bool is_echo = false;
  std::string message{};
  ErrorOrigin origin{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(phase, stream, age, node, is_echo, message, origin);
  }
};

/// The Error of a run that another rank never joined. What made that rank leave is the real cause.
class RankLeftError : public Error {
 public:
  using Error::Error;
};

/// As in `node "encode" failed at age 412 [3] on rank 1: ...`, or at another `moment`.
std::string spell_failure(const ErrorOrigin& origin);
std::string spell_failure(const ErrorOrigin& origin, const std::string& moment);

/// A run that could not begin, through no node's fault.
Failure refusal(const std::string& reason);
Failure rank_left(Rank rank);

/// A run that was started after a signal had asked the program to end.
Failure interruption();

/// The rest of a failed age still fires: it may hold a failure that comes first in node order.
Age first_discarded_age(const Failure& failure);

/// Keeps the earlier of the two by age, node and index. Returns whether that is `candidate`.
bool keep_first(std::optional<Failure>& first, const Failure& candidate);

std::exception_ptr to_exception(const Failure& failure);

}  // namespace tagflow::detail
