#pragma once

// toml++, without its assertions. Some of those fail on bad input, such as the header `[=`, just
// before its parser would report that. Under NDEBUG it would have the compiler assume them.

#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>  // IWYU pragma: export
#pragma pop_macro("NDEBUG")
