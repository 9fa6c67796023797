#pragma once

#include <string>
#include <vector>

namespace tagflow::detail {

/// Some cores of one host.
struct Cores {
  std::string host;
  std::vector<int> numbers;

  auto operator<=>(const Cores&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(host, numbers);
  }
};

/// The cores that the launcher, or whoever else, has left this process.
Cores usable_cores();

}  // namespace tagflow::detail
