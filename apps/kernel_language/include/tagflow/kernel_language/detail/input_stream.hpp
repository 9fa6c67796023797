#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/graph/firing.hpp>
#include <tagflow/graph/open_file.hpp>
#include <tagflow/skeletons/fields/field.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tagflow::detail::p2g {

/// A file or standard input, read so that waiting for it holds up neither a worker nor a
/// cancellation. Every failure is an exception that names the file.
class InputStream {
 public:
  explicit InputStream(const std::string& path);

  /// The next record with the extents of `unit`, or one element if it has none and `is_array` is
  /// false. Otherwise the next line, or with no ages all that there is. None at the end, and once
  /// the run is stopping, unless it is a regular file.
  std::optional<Buffer> read_unit(const fields::FieldOptions& unit, bool is_array,
                                  std::size_t element_bytes, Firing& firing);

  // For checkpoints. Each throws unless it is a regular file.
  std::uint64_t identity() const;
  std::uint64_t position() const;
  void go_to(std::uint64_t position);

 private:
  bool gives_up(Firing& firing) const;

  /// These return how many bytes of `pending()` they stand for.
  std::size_t await_bytes(std::size_t count, Firing& firing);
  std::size_t await_line(Firing& firing);

  /// False at the end.
  bool read_more(Firing& firing);
  std::string_view pending() const { return std::string_view(bytes_).substr(taken_); }

  std::string path_;
  FileDescriptor file_;
  bool is_regular_;
  std::string bytes_;
  std::size_t taken_ = 0;
  bool has_ended_ = false;
};

}  // namespace tagflow::detail::p2g
