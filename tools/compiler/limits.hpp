#pragma once

// What a source file may hold. These bound the compiler's time and stack, whatever it is given.
// docs/kernel-language.md lists them.

#include <cstddef>
#include <cstdint>

namespace tagflow::compiler::limits {

inline constexpr std::size_t source_bytes = std::size_t{1} << 20;
inline constexpr std::size_t name_length = 128;
/// Of namespaces, conditions and parentheses together.
inline constexpr std::size_t nesting = 32;
inline constexpr std::size_t expression_operands = 64;
/// Outside kernels. Each constant of an enum and each member of a struct is one.
inline constexpr std::size_t declarations = 4096;
/// In one kernel. Each local is one.
inline constexpr std::size_t statements = 256;

// These are the runtime's.

inline constexpr std::size_t kernels = 256;
inline constexpr std::size_t dimensions = 4;
inline constexpr std::size_t indices = 4;
inline constexpr std::size_t ages = 2;
/// The largest extent, index, offset or step.
inline constexpr std::int64_t coordinate = (std::int64_t{1} << 31) - 1;

}  // namespace tagflow::compiler::limits
