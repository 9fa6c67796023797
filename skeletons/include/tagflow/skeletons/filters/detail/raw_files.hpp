#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/graph/open_file.hpp>
#include <tagflow/graph/output_file.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

namespace tagflow::detail::filters {

class RawFileReader {
 public:
  struct Position {
    std::uint64_t whole_items = 0;
    bool has_given_any = false;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(whole_items, has_given_any);
    }
  };

  RawFileReader(std::filesystem::path path, std::size_t item_bytes);

  /// Whole items, as many as have arrived, up to a limit. Nothing at the end, or once stopped. An
  /// empty file gives an empty buffer first, for the sake of initial firings.
  std::optional<Buffer> read(const std::stop_token& stop);

  /// How many buffers there will be, if that is known.
  std::optional<std::uint64_t> length() const;

  /// Throws unless it is a regular file.
  std::uint64_t identity() const;
  Position checkpoint() const { return position_; }
  void resume(const Position& position);

 private:
  std::optional<Buffer> read_whole_items(const std::stop_token& stop);
  std::size_t chunk_bytes() const;

  std::filesystem::path path_;
  std::size_t item_bytes_;
  FileDescriptor file_;
  ReadMark mark_;
  bool is_regular_;
  Position position_;
  /// The start of an item whose rest has yet to come.
  std::vector<std::byte> partial_item_;
  bool has_ended_ = false;
};

class RawFileWriter {
 public:
  explicit RawFileWriter(const std::filesystem::path& path) : file_(path) {}

  void write(std::span<const std::byte> bytes);
  /// For a few bytes, which are kept until there are more.
  void write_later(std::span<const std::byte> bytes);
  void finish(Firing& firing);

  FilePosition checkpoint();
  void resume(const FilePosition& position) { file_.resume(position); }

 private:
  void write_waiting();

  OutputFile file_;
  std::vector<std::byte> waiting_;
};

}  // namespace tagflow::detail::filters
