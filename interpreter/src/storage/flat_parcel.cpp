#include "storage/flat_parcel.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tagflow::detail {
namespace {

std::size_t padded(std::size_t size) {
  return (size + Buffer::alignment - 1) / Buffer::alignment * Buffer::alignment;
}

std::uint64_t number_at(std::size_t place, const Buffer& flat) {
  return flat.slice(place * sizeof(std::uint64_t), sizeof(std::uint64_t)).view<std::uint64_t>()[0];
}

}  // namespace

Buffer flatten(const Parcel& parcel) {
  std::vector<std::uint64_t> table{parcel.attachments.size() + 1, parcel.body.size()};
  std::size_t size = padded(parcel.body.size());
  for (const Buffer& attachment : parcel.attachments) {
    table.push_back(attachment.size());
    size += padded(attachment.size());
  }
  const std::span<const std::byte> table_bytes = std::as_bytes(std::span(table));
  Buffer flat(padded(table_bytes.size()) + size);
  auto append_part = [end = flat.edit().begin()](std::span<const std::byte> part) mutable {
    end = std::fill_n(std::ranges::copy(part, end).out, padded(part.size()) - part.size(),
                      std::byte());
  };
  append_part(table_bytes);
  append_part(parcel.body);
  for (const Buffer& attachment : parcel.attachments) {
    append_part(attachment.view());
  }
  return flat;
}

Parcel unflatten(const Buffer& flat) {
  const std::uint64_t parts = number_at(0, flat);
  std::size_t offset = padded((parts + 1) * sizeof parts);
  Parcel parcel;
  for (std::size_t place = 1; place <= parts; ++place) {
    const Buffer part = flat.slice(offset, number_at(place, flat));
    offset += padded(part.size());
    if (place == 1) {
      parcel.body.assign(part.view().begin(), part.view().end());
    } else {
      parcel.attachments.push_back(part);
    }
  }
  return parcel;
}

}  // namespace tagflow::detail
