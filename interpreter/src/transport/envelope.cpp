#include "transport/envelope.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace tagflow::detail {
namespace {

bool fits_in_envelope(const std::vector<std::byte>& body) {
  return body.size() < smallest_attachment;
}

template <class Byte>
void add_pieces(std::span<Byte> bytes, std::vector<std::span<Byte>>& pieces) {
  while (!bytes.empty()) {
    pieces.push_back(bytes.first(std::min(bytes.size(), largest_piece)));
    bytes = bytes.subspan(pieces.back().size());
  }
}

}  // namespace

std::vector<std::byte> make_envelope(const Parcel& parcel) {
  ParcelWriter writer;
  writer(std::uint64_t{parcel.body.size()});
  writer.write_count(parcel.attachments.size());
  for (const Buffer& attachment : parcel.attachments) {
    writer(std::uint64_t{attachment.size()});
  }
  writer.write_checksum();
  if (fits_in_envelope(parcel.body)) {
    writer.write_bytes(parcel.body.data(), parcel.body.size());
  }
  return writer.finish().body;
}

std::vector<std::span<const std::byte>> pieces_to_send(const Parcel& parcel) {
  std::vector<std::span<const std::byte>> pieces;
  if (!fits_in_envelope(parcel.body)) {
    add_pieces(std::span(parcel.body), pieces);
  }
  for (const Buffer& attachment : parcel.attachments) {
    add_pieces(attachment.view(), pieces);
  }
  return pieces;
}

Parcel open_envelope(std::vector<std::byte> envelope) {
  const Parcel contents{.body = std::move(envelope), .attachments = {}};
  ParcelReader reader(contents);
  std::uint64_t body_size = 0;
  reader(body_size);
  std::vector<std::uint64_t> sizes(reader.read_count());
  for (std::uint64_t& size : sizes) {
    reader(size);
  }
  reader.verify_checksum();

  Parcel parcel{.body = std::vector<std::byte>(body_size), .attachments = {}};
  if (fits_in_envelope(parcel.body)) {
    reader.read_bytes(parcel.body.data(), body_size);
  }
  for (const std::uint64_t size : sizes) {
    parcel.attachments.emplace_back(size);
  }
  return parcel;
}

std::vector<std::span<std::byte>> pieces_to_receive(Parcel& parcel) {
  std::vector<std::span<std::byte>> pieces;
  if (!fits_in_envelope(parcel.body)) {
    add_pieces(std::span(parcel.body), pieces);
  }
  for (Buffer& attachment : parcel.attachments) {
    add_pieces(attachment.edit(), pieces);
  }
  return pieces;
}

}  // namespace tagflow::detail
