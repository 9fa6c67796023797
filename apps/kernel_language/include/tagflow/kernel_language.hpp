#pragma once

// All that a program from `tagflow compile` needs. See docs/kernel-language.md.

#include <tagflow/fields.hpp>
#include <tagflow/kernel_language/detail/arithmetic.hpp>
#include <tagflow/kernel_language/detail/channels.hpp>
#include <tagflow/kernel_language/detail/conversion.hpp>
#include <tagflow/kernel_language/detail/program.hpp>
#include <tagflow/kernel_language/detail/stateful.hpp>
#include <tagflow/kernel_language/detail/timer.hpp>
#include <tagflow/kernel_language/functions.hpp>

// After a #line, GCC takes a kernel's coroutine for part of a header, where a lambda in its frame
// would be a hazard.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#endif

namespace tagflow::detail::p2g {

// Generated code names all that it uses through `p2g::`, so that no name of the user's can hide it.
using namespace tagflow::fields;

}  // namespace tagflow::detail::p2g
