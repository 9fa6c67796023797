#include "protocol/header.hpp"

namespace tagflow::detail {

void write_header(ParcelWriter& writer, const Header& header) {
  writer(header.run, header.message, header.left, header.sent);
  writer.write_checksum();
}

Header read_header(ParcelReader& reader) {
  Header header;
  reader(header.run, header.message, header.left, header.sent);
  reader.verify_checksum();
  return header;
}

Parcel pack_header(const Header& header) {
  ParcelWriter writer;
  write_header(writer, header);
  return writer.finish();
}

}  // namespace tagflow::detail
