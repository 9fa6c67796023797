#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "programs/shell.hpp"

namespace tagflow::testing {

/// What to put before a program's name to run it sequentially, and on 1 to 4 ranks.
inline std::vector<std::string> every_launcher() {
  std::vector<std::string> launchers{"TAGFLOW_SEQUENTIAL=1 "};
  for (int ranks = 1; ranks <= 4; ++ranks) {
    launchers.push_back("TAGFLOW_WORKERS=2 " + on_ranks(ranks));
  }
  return launchers;
}

inline void check_prints_everywhere(const std::string& command, const std::string& expected,
                                    const Shell& shell = Shell()) {
  for (const std::string& launcher : every_launcher()) {
    INFO(launcher, command);
    CHECK(shell.must(launcher + command).output == expected);
  }
}

}  // namespace tagflow::testing
