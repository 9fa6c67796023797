#include <tagflow/skeletons/filters/detail/raw_items.hpp>

#include <fmt/core.h>

#include <stdexcept>

#include "filters/running/tape.hpp"

namespace tagflow::detail::filters {
namespace {

/// Any other type may have a `serialize` that does more than to copy its bytes.
bool is_number(const ElementType& type) {
  return type.in_lanes != nullptr;
}

}  // namespace

RawItems slice_of(const RawItems& items, std::size_t first, std::size_t count) {
  if (first > items.size || count > items.size - first) {
    throw std::out_of_range(
        fmt::format("there are no {} items from {} on among {}", count, first, items.size));
  }
  return {items.type, items.data + (first * items.type->size), count, items.owner};
}

RawItems concatenate(const RawItems& first, const RawItems& second) {
  const std::shared_ptr<Tape> tape = make_tape(*first.type);
  tape->make_room(first.size + second.size);
  tape->append_copies(first.data, first.size);
  tape->append_copies(second.data, second.size);
  return items_on(tape);
}

void save_items(ParcelWriter& writer, const RawItems& items) {
  const ElementType& type = *items.type;
  if (is_number(type)) {
    writer(Buffer::adopt({items.data, items.size * type.size}, items.owner));
    return;
  }
  writer.write_count(items.size);
  for (std::size_t item = 0; item < items.size; ++item) {
    type.save(writer, items.data + (item * type.size));
  }
}

RawItems load_items(ParcelReader& reader, const ElementType& type) {
  if (is_number(type)) {
    const auto bytes = std::make_shared<const Buffer>(reader.read_buffer());
    return {&type, bytes->view().data(), bytes->size() / type.size, bytes};
  }
  const std::shared_ptr<Tape> tape = make_tape(type);
  const std::size_t count = reader.read_count();
  tape->make_room(count);
  while (tape->size() < count) {
    type.load(reader, tape->at(tape->end()));
    tape->extend(1);
  }
  return items_on(tape);
}

}  // namespace tagflow::detail::filters
