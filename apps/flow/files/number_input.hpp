#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <vector>

#include "flow/files/array_files.hpp"
#include "flow/files/file_names.hpp"
#include "flow/files/text_rows.hpp"
#include "numbers/source.hpp"

namespace tagflow::flow_app {

/// The numbers of a raw file, a text or a sound, in order, as elements of one type. If floats are
/// wanted of a file of no known kind, its first bytes tell whether it is a sound.
class NumberInput {
 public:
  /// `facts` must outlive it.
  NumberInput(NamedFile file, ElementType type, InputFacts& facts, const std::stop_token& stop);

  /// A sound's channels, or the columns of a text of several rows; otherwise 1.
  std::size_t columns() const noexcept { return columns_; }

  /// An array with these one to three extents. At the end of the file, the last of them is what is
  /// left, and it is an error if that is no whole number.
  std::optional<AnyArray> take(std::vector<std::size_t> extents, Firing& firing);

 private:
  void open_text(TextRows& rows);
  Buffer next_bytes(Firing& firing);
  Buffer next_raw_bytes(numbers::ByteInput& input);
  Buffer next_row(TextRows& rows);
  Buffer elements_of(std::vector<double> numbers) const;
  void check_rest(std::size_t bytes, std::size_t slice) const;

  NamedFile file_;
  ElementType type_;
  InputFacts& facts_;
  std::size_t columns_ = 1;

  numbers::InputFacts float_facts_;
  std::optional<numbers::NumberSource> floats_;
  std::optional<numbers::ByteInput> bytes_;
  std::int64_t offset_ = 0;
  std::optional<TextRows> rows_;

  /// Read, but not yet taken.
  Buffer spare_;
  bool has_begun_ = false;
  bool has_ended_ = false;
};

}  // namespace tagflow::flow_app
