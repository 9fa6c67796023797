// The compiler's entry point for libFuzzer. tools/fuzz builds and runs it.

#include <cstddef>
#include <cstdint>

#include "compiler/translate.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the name that libFuzzer calls.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  tagflow::testing::is_accepted({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
