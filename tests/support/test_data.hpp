#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>

namespace tagflow::testing {

/// The folder of public videos and pictures, or an empty path if none is named.
inline std::filesystem::path test_data() {
  const char* folder = std::getenv("TAGFLOW_TEST_DATA");
  return folder == nullptr ? "" : folder;
}

}  // namespace tagflow::testing

/// A case that reads from `test_data()`, and is skipped if that folder is missing.
#define PUBLIC_DATA_CASE(claim)                            \
  TEST_CASE((claim) * doctest::test_suite("public data") * \
            doctest::skip(!std::filesystem::is_directory(tagflow::testing::test_data())))
