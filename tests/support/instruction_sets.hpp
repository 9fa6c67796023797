#pragma once

#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <concepts>
#include <cstdint>

namespace tagflow::testing {

/// Calls `check` once with each instruction set that this processor has.
void on_every_target(const std::invocable auto& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO(doctest::String(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace tagflow::testing
