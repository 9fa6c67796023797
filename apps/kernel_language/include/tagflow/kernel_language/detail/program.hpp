#pragma once

#include <tagflow/skeletons/fields/field_program.hpp>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace tagflow::detail::p2g {

enum class Need : std::uint8_t { optional, required };

/// A param, which holds its default until the command line is read.
struct Flag {
  /// With a dot after each namespace: `blur.half_width`.
  std::string name;
  std::variant<std::int8_t*, std::int16_t*, std::int32_t*, std::int64_t*, std::uint8_t*,
               std::uint16_t*, std::uint32_t*, std::uint64_t*, float*, double*, bool*, std::string*>
      value;
  std::string help;
  Need need = Need::optional;
};

/// The `main` of a compiled program. It reads `flags` and the runtime's own, has `declare` fill a
/// program on every rank, and runs it.
int run_program(int argc, char** argv, const std::string& name, const std::vector<Flag>& flags,
                void (*declare)(fields::FieldProgram&));

}  // namespace tagflow::detail::p2g
