#pragma once

// Failures are std::system_errors.

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace tagflow::tools {

/// A new folder, which is removed with this.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const noexcept { return path_; }

 private:
  std::filesystem::path path_;
};

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

using File = std::unique_ptr<std::FILE, CloseFile>;

/// Holds `text`, and stands at its start. It has no name, so even a kill leaves nothing behind.
File temporary_file(std::string_view text = "");

}  // namespace tagflow::tools
