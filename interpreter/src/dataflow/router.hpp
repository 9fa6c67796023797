#pragma once

#include <optional>
#include <vector>

#include "dataflow/borrowing.hpp"
#include "dataflow/matcher.hpp"
#include "dataflow/packer.hpp"

namespace tagflow::detail {

/// Carries each output to its consumers: by pointer within the rank, and in one parcel to each
/// other rank. It also plays the nodes that only steer, which so cost no instruction. Thread-safe.
class Router {
 public:
  Router(const Layout& layout, Packer& packer, Matcher& matcher, Borrowing& borrowing);

  void emit(Outlet producer, const Position& position, Value value, Effects& effects);

  /// Emits what the node's kernel has left in `effects.outputs`, or else `gap` at every output.
  void emit_all(NodeId node, const Position& position, std::optional<Gap> gap, Effects& effects);

  /// Passes the end of the stream on from a serial node that has finished.
  void emit_end(NodeId serial, Age ages, Effects& effects) const;

  /// Takes a token from another rank, whose value is next in `reader`.
  void receive(const TokenHeader& token, ParcelReader& reader, Effects& effects);

 private:
  /// Where an output's consumers are.
  struct Audience {
    /// Other ranks that have one, whatever the age.
    std::vector<Rank> remote_ranks;
    bool at_home = false;
    bool returns_credit = false;
  };

  Audience find_audience(Outlet producer) const;
  Outlet after_return(Outlet producer, const Context& context) const;
  void send(Outlet producer, const Position& position, Value& value, Effects& effects);
  void return_credit(Outlet producer, Age age, const Value& value, Effects& effects) const;
  void deliver(Outlet producer, const Position& position, Value value, Effects& effects);
  void steer(Port port, Position position, Value value, Effects& effects);

  const Layout& layout_;
  Packer& packer_;
  Matcher& matcher_;
  Borrowing& borrowing_;
  /// By node and output.
  std::vector<std::vector<Audience>> audiences_;
};

}  // namespace tagflow::detail
