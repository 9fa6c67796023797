#pragma once

#include <tagflow/graph/firing.hpp>
#include <tagflow/skeletons/filters/items.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>

#include "numbers/byte_input.hpp"
#include "numbers/kinds.hpp"
#include "numbers/layout.hpp"
#include "numbers/number_reader.hpp"
#include "numbers/remarks.hpp"

namespace tagflow::numbers {

/// What a source has learnt. The dimensions are there once it has been made, and the rest at its
/// end.
struct InputFacts {
  Dimensions dimensions;
  std::uint64_t numbers = 0;
  Remarks remarks;
};

/// The numbers of a file of any kind. If its kind is not known, its first bytes tell sound from raw
/// floats. A failure is a std::runtime_error that names the file.
class NumberSource {
 public:
  /// `facts` must outlive the source.
  NumberSource(NamedFile file, const Layout& layout, InputFacts& facts,
               const std::stop_token& stop);

  std::optional<filters::Items<float>> operator()(Firing& firing);
  std::optional<std::uint64_t> length() const { return reader_->length(); }

  /// Throws unless it is a regular file.
  std::uint64_t identity() const;
  ReadPosition checkpoint() const { return reader_->position_after(facts_.numbers); }
  void resume(const ReadPosition& position);

 private:
  void read_and_drop(std::uint64_t numbers);
  void open_picture(const Layout& layout, const std::stop_token& stop);
  void open_stream(const Layout& layout, const std::stop_token& stop);
  void open_as_sound(ByteInput& input, int channels);

  NamedFile file_;
  InputFacts& facts_;
  /// Empty for a picture.
  std::optional<ByteInput> input_;
  std::unique_ptr<NumberReader> reader_;
};

}  // namespace tagflow::numbers
