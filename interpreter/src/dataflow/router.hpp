#pragma once

#include <cstdint>
#include <vector>

#include "dataflow/effects.hpp"
#include "dataflow/layout.hpp"
#include "dataflow/ledger.hpp"
#include "dataflow/matcher.hpp"

namespace tagflow::detail {

/// Carries each node's output to its consumers: by pointer within the rank, and in one parcel to
/// each other rank. A value that cannot be saved or loaded fails its producer. Thread-safe.
class Router {
 public:
  Router(std::uint64_t run, const Layout& layout, Matcher& matcher, Ledger& ledger);

  void emit(NodeId producer, const Position& position, Value value, Effects& effects);

  /// Passes the end of the stream on from a serial node that has finished.
  void emit_end(NodeId serial, Age ages, Effects& effects) const;

  /// Takes a token from another rank, whose value is next in `reader`.
  void receive(const TokenHeader& token, ParcelReader& reader, Effects& effects);

 private:
  /// Where a node's consumers are.
  struct Audience {
    /// Other ranks that have one, whatever the age.
    std::vector<Rank> remote_ranks;
    bool at_home = false;
    bool returns_credit = false;
  };

  void send(NodeId producer, const Position& position, Value& value, Effects& effects);
  Parcel pack_token(NodeId producer, const Position& position, const Value& value) const;
  void return_credit(NodeId producer, Age age, const Value& value, Effects& effects) const;
  void deliver(NodeId producer, const Position& position, Value value, Effects& effects);

  std::uint64_t run_;
  const Layout& layout_;
  Matcher& matcher_;
  Ledger& ledger_;
  std::vector<Audience> audiences_;
};

/// The bytes that a token of this type holds.
std::uint64_t token_bytes(const ValueType& type, const Value& value);

}  // namespace tagflow::detail
