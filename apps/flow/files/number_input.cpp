#include "flow/files/number_input.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/open_file.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <stdexcept>
#include <utility>

#include "numbers/kinds.hpp"

namespace tagflow::flow_app {
namespace {

/// Text is read as doubles, which skip whole numbers from here on.
constexpr double first_inexact = 0x1p53;

bool is_kept(double number, double kept, ElementType type) {
  if (type == ElementType::float32 || type == ElementType::float64) {
    return std::isfinite(kept);
  }
  return kept == number && std::abs(number) < first_inexact;
}

/// For the first bytes of an input that is only presumed to be raw.
void require_raw(const Buffer& bytes) {
  const std::span letters = bytes.view<char>();
  const std::string_view start(letters.data(), std::min<std::size_t>(letters.size(), 256));
  const bool is_text =
      start.find('\n') != std::string_view::npos &&
      start.find_first_not_of("0123456789+-.eE,; \t\r\n") == std::string_view::npos;
  if (is_text) {
    throw std::runtime_error("it looks like text; add --from text, or else --from raw");
  }
  if (numbers::kind_by_signature(start.substr(0, numbers::signature_size)) !=
          numbers::FileKind::raw ||
      start.starts_with("YUV4MPEG2") || start.starts_with("\x93NUMPY")) {
    throw std::runtime_error("it begins with the header of a format; say what it is with --from");
  }
}

Shape shape_with(std::vector<std::size_t> extents) {
  extents.resize(3, 1);
  return {extents[0], extents[1], extents[2]};
}

}  // namespace

NumberInput::NumberInput(NamedFile file, ElementType type, InputFacts& facts,
                         const std::stop_token& stop)
    : file_(std::move(file)), type_(type), facts_(facts) {
  if (file_.kind == FileKind::sound || (!file_.kind && type == ElementType::float32)) {
    const auto kind = file_.kind ? std::optional(numbers::FileKind::sound) : std::nullopt;
    floats_.emplace(numbers::NamedFile{file_.path, kind}, numbers::Layout{.channels = 0},
                    float_facts_, stop);
    columns_ = static_cast<std::size_t>(std::max(float_facts_.dimensions.channels, 1));
    facts.rate = facts.rate != 0 ? facts.rate : float_facts_.dimensions.rate;
  } else {
    numbers::while_reading(file_.path, [&] {
      numbers::ByteInput& bytes = bytes_.emplace(file_.path, stop);
      if (file_.kind == FileKind::text) {
        open_text(rows_.emplace(bytes));
      }
    });
  }
  facts.channels = std::max(facts.channels, columns_);
}

std::optional<AnyArray> NumberInput::take(std::vector<std::size_t> extents, Firing& firing) {
  const std::size_t wanted = element_count(shape_with(extents)) * element_bytes(type_);
  const auto taken = std::make_shared<std::vector<std::byte>>();
  while (taken->size() < wanted && !(has_ended_ && spare_.empty())) {
    if (spare_.empty()) {
      spare_ = next_bytes(firing);
      has_ended_ = spare_.empty();
      if (!std::exchange(has_begun_, true) && !file_.kind) {
        numbers::while_reading(file_.path, [this] { require_raw(spare_); });
      }
    }
    const std::span part = spare_.view().first(std::min(spare_.size(), wanted - taken->size()));
    taken->insert(taken->end(), part.begin(), part.end());
    spare_ = spare_.slice(part.size(), spare_.size() - part.size());
  }
  const std::size_t slice = wanted / extents.back();
  if (!firing.stop_token().stop_requested()) {
    numbers::while_reading(file_.path, [&] { check_rest(taken->size(), slice); });
  }
  extents.back() = taken->size() / slice;
  if (extents.back() == 0) {
    return std::nullopt;
  }
  taken->resize(extents.back() * slice);
  facts_.numbers += taken->size() / element_bytes(type_);
  return AnyArray(type_, shape_with(extents), Buffer::adopt(*taken, taken));
}

void NumberInput::open_text(TextRows& rows) {
  std::vector<double> numbers = rows.next();
  const std::vector<double> second = rows.next();
  columns_ = std::max<std::size_t>(second.size(), 1);
  numbers.insert(numbers.end(), second.begin(), second.end());
  spare_ = elements_of(std::move(numbers));
}

/// None at the end, and when the run is stopped.
Buffer NumberInput::next_bytes(Firing& firing) {
  if (floats_) {
    const filters::Items<float> floats = (*floats_)(firing).value_or(filters::Items<float>());
    const Buffer bytes = Buffer::copy_of(std::as_bytes(std::span(floats)));
    return converted({ElementType::float32, {floats.size()}, bytes}, type_).buffer();
  }
  if (!bytes_) {
    return {};
  }
  bytes_->interrupt_on(firing.stop_token());
  try {
    return numbers::while_reading(
        file_.path, [this] { return rows_ ? next_row(*rows_) : next_raw_bytes(*bytes_); });
  } catch (const CancelledError&) {
    return {};
  }
}

Buffer NumberInput::next_raw_bytes(numbers::ByteInput& input) {
  const std::string bytes = input.take(offset_);
  return Buffer::copy_of(std::as_bytes(std::span(bytes)));
}

Buffer NumberInput::next_row(TextRows& rows) {
  std::vector<double> row = rows.next();
  if (row.empty() && rows.may_have_split_decimals()) {
    facts_.remarks.push_back(fmt::format(
        R"("{}" was read as two columns; if its commas are decimal marks, make them points)",
        file_.path.string()));
  }
  return elements_of(std::move(row));
}

Buffer NumberInput::elements_of(std::vector<double> numbers) const {
  const DeviceArray<double> given(std::move(numbers));
  const AnyArray elements = converted(given.untyped(), type_);
  const DeviceArray<double> kept(converted(elements, ElementType::float64));
  for (std::size_t index = 0; const double number : given.view()) {
    if (!is_kept(number, kept.view()[index++], type_)) {
      throw std::runtime_error(
          fmt::format("it has {}, which cannot be read as {}", number, to_string(type_)));
    }
  }
  return elements.buffer();
}

void NumberInput::check_rest(std::size_t bytes, std::size_t slice) const {
  const std::size_t element = element_bytes(type_);
  if (bytes % element != 0) {
    throw std::runtime_error(fmt::format("it ends after {} of the {} bytes of a {}",
                                         bytes % element, element, to_string(type_)));
  }
  if (bytes % slice != 0) {
    throw std::runtime_error(
        fmt::format("it ends after {} of the {} elements of a row or a plane; see --size",
                    bytes % slice / element, slice / element));
  }
}

}  // namespace tagflow::flow_app
