#pragma once

// The file of a checkpoint or a dump: a header with a checksum, and one flattened parcel.
// docs/long-jobs.md describes it. Failures are std::runtime_errors, which speak of it as "it".

#include <tagflow/graph/archive.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace tagflow::detail {

struct StoredFormat {
  /// The file's first 12 bytes.
  std::string_view magic;
  std::uint32_t version = 1;
  /// For messages.
  std::string_view noun;
};

/// Nothing if there is no such file, or it is empty.
std::optional<Parcel> read_stored(const std::filesystem::path& path, const StoredFormat& format);

/// Whatever happens meanwhile, the file holds either all of the old contents or all of the new.
/// Refuses to replace a file of another kind.
void write_stored(const std::filesystem::path& path, const StoredFormat& format,
                  const Parcel& parcel);

/// Also removes what a write that was killed has left.
void remove_stored(const std::filesystem::path& path);

}  // namespace tagflow::detail
