#pragma once

#include <cstdint>
#include <vector>

#include "dataflow/matching/matcher.hpp"
#include "dataflow/routing/borrowing.hpp"
#include "dataflow/routing/packer.hpp"
#include "deadlines/races.hpp"

namespace tagflow::detail {

/// Carries each output to its consumers: by pointer within the rank, and in one parcel to each
/// other rank. It also plays the nodes that only steer, which so cost no instruction. Thread-safe.
class Router {
 public:
  /// `races` is null unless the run has deadlines.
  Router(const Layout& layout, Packer& packer, Matcher& matcher, Borrowing& borrowing,
         Races* races);

  void emit(Outlet producer, Batch&& batch, Effects& effects);
  /// `results` holds a token for every output of the first item, then for those of the next.
  void emit_all(NodeId node, Batch&& results, Effects& effects);
  /// Starts the sides of the race `choice` for one item.
  void begin_race(NodeId choice, const Position& position, Value item, Effects& effects);
  void emit_all(Races::Moves moves, Effects& effects);
  /// Passes the end of the stream on from a serial node that has finished.
  void emit_end(NodeId serial, Age ages, Effects& effects) const;

  /// Takes a batch from another rank, whose values are next in `reader`.
  void receive(const TokenHeader& token, ParcelReader& reader, Effects& effects);

 private:
  /// Where a token goes to for one consumer, past any node that only steers.
  struct Target {
    enum class Way : std::uint8_t { straight, through_merge, end_of_race, next_round };

    Port port;
    Way way = Way::straight;
    bool is_at_home = false;
    /// It is on this rank, whatever the age.
    bool is_here = false;
  };

  /// Where an output's consumers are.
  struct Audience {
    std::vector<Target> targets{};
    /// Other ranks that have one, whatever the age.
    std::vector<Rank> remote_ranks{};
    bool at_home = false;
    bool returns_credit = false;
    /// For a merge: in a context that this scatter has opened, its token is the result of the
    /// recursion that is the caller.
    NodeId recursive_scatter = no_node;
    NodeId caller = no_node;
  };

  Audience find_audience(Outlet producer) const;
  Target find_target(Port port) const;
  const Audience& audience_of(Outlet producer) const {
    return audiences_[producer.node][producer.output];
  }

  const Audience& audience_in(const Context& context, Outlet producer) const {
    const Audience& own = audience_of(producer);
    const bool returns = own.caller != no_node && own.recursive_scatter == context.scatter;
    return returns ? audience_of({own.caller}) : own;
  }

  void send(Outlet producer, Batch& batch, Effects& effects);
  void return_credit(Outlet producer, const Batch& batch, Effects& effects) const;
  void deliver(const Audience& audience, Batch&& batch, Effects& effects);
  void steer(const Target& target, Batch&& batch, Effects& effects);

  const Layout& layout_;
  Packer& packer_;
  Matcher& matcher_;
  Borrowing& borrowing_;
  Races* races_;
  /// By node and output.
  std::vector<std::vector<Audience>> audiences_;
};

}  // namespace tagflow::detail
