#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "dataflow/effects.hpp"
#include "dataflow/layout.hpp"
#include "inspection/specimen.hpp"

namespace tagflow::detail {

/// Has samples of this rank's calls made again on another, and makes those of other ranks.
/// Thread-safe.
class Verifier {
 public:
  explicit Verifier(const Layout& layout);

  /// Whether the call that `node` is about to make is to be sent.
  bool samples(NodeId node);
  void send(Specimen specimen, Inputs inputs, Inputs outputs, Effects& effects);
  void on(const Rechecked& rechecked, Effects& effects);

  /// The instruction for another rank's request, and its firing.
  static Instruction instruction_for(const Recheck& recheck);
  void fire(Instruction& instruction, FiringHost& host, Effects& effects) const;

  /// If it waits for answers, returns true, and sends this rank another Close after the last.
  bool put_off_close();
  /// One for each node that has any.
  std::map<NodeId, std::string> discrepancies() const;

 private:
  struct Sampling {
    bool is_possible = false;
    std::atomic<std::uint64_t> calls = 0;
    std::atomic<int> unanswered = 0;
  };

  Rank checker_for(NodeId node, std::uint64_t number) const;
  Message recheck(const Recheck& request, FiringHost& host) const;

  const Layout& layout_;
  /// By NodeId.
  std::vector<Sampling> samplings_;

  mutable std::mutex mutex_;
  std::uint64_t sent_ = 0;
  std::uint64_t answered_ = 0;
  bool is_close_put_off_ = false;
  std::map<NodeId, std::string> discrepancies_;
};

/// A warning for each of the user's concurrent nodes that cannot be rechecked.
std::vector<std::string> list_unverifiable(const Layout& layout);

}  // namespace tagflow::detail
