#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tagflow::detail {

/// The cores that one rank may use.
struct Cores {
  std::string host;
  std::vector<int> numbers;
  /// How many the process that started it may use: more, if that has bound it.
  std::size_t launchers = 0;
  /// How many the host has.
  int online = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(host, numbers, launchers, online);
  }
};

/// The cores that the launcher, or whoever else, has left this process.
Cores usable_cores();

/// How many workers each rank should start. Unbound ranks on one host all see the same cores, and
/// must not each start a worker for all.
std::vector<int> share_cores(std::span<const Cores> ranks);

/// What to tell the user if the ranks of some host are bound so that cores stay unused.
std::optional<std::string> binding_hint(std::span<const Cores> ranks);

}  // namespace tagflow::detail
