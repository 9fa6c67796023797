#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trace/format.hpp"

namespace tagflow::trace {

/// The contents of one run's blocks.
struct RunBlocks {
  std::string_view setup{};
  std::vector<std::string_view> statuses{};
  std::optional<std::string_view> ending{};
  std::map<detail::LaneNumber, std::vector<std::string_view>> events{};
};

/// A trace file, cut into its whole blocks. A last one that is not all there is left out.
class TraceBlocks {
 public:
  /// Throws Error if the file cannot be read, is no trace, has a damaged block or holds no run.
  explicit TraceBlocks(const std::filesystem::path& path);
  TraceBlocks(const TraceBlocks&) = delete;
  TraceBlocks& operator=(const TraceBlocks&) = delete;

  std::size_t runs() const noexcept { return runs_.size(); }

  /// Throws UsageError if there is no such run.
  const RunBlocks& run(std::size_t number) const;

  /// That of the last runtime to be destroyed.
  const std::optional<std::string_view>& exit() const noexcept { return exit_; }

  /// Throws the Error that says what is wrong with the file.
  [[noreturn]] void refuse_as_damaged(std::string_view problem) const;

 private:
  void read_file();
  void check_header() const;
  void cut_blocks();
  bool add_block(std::uint32_t kind, std::uint32_t run, detail::LaneNumber lane,
                 std::string_view content);

  std::filesystem::path path_;
  std::string bytes_;
  /// In the order of their first blocks, and the place there of each number in the file.
  std::vector<RunBlocks> runs_;
  std::map<std::uint32_t, std::size_t> places_;
  std::optional<std::string_view> exit_;
};

}  // namespace tagflow::trace
