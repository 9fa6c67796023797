#pragma once

#include <cereal/cereal.hpp>
#include <tagflow/graph/buffer.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace tagflow::detail {

/// Serialised data. Bulk bytes stay where they lie, beside the body that refers to them.
struct Parcel {
  std::vector<std::byte> body;
  std::vector<Buffer> attachments;
};

std::size_t size_of(const Parcel& parcel);

/// A hash of its bytes, after those that gave `earlier`. Checkpoints store it.
std::uint64_t digest_of(const Parcel& parcel, std::uint64_t earlier = 0);

/// Below this size, copying bytes into the body is cheaper than sending them apart.
inline constexpr std::size_t smallest_attachment = 2048;

/// A cereal archive that makes one Parcel, in this machine's byte order.
class ParcelWriter : public cereal::OutputArchive<ParcelWriter, cereal::AllowEmptyClassElision> {
 public:
  ParcelWriter() : OutputArchive(this) {}

  void write_bytes(const void* bytes, std::size_t size);
  void write_count(std::uint64_t count);
  void write_buffer(const Buffer& buffer);
  /// As that, for fewer than `smallest_attachment` bytes.
  void write_short_buffer(std::span<const std::byte> bytes);
  /// Appends where the body has got to, so that a reader that has lost its place finds out here.
  void write_mark();

  /// Appends a checksum of the body so far.
  void write_checksum();

  /// Throws cereal::Exception if a count claims over a million more elements than were written.
  Parcel finish();

 private:
  Parcel parcel_;
  /// The shortest body in which the reader will believe every count written so far.
  std::size_t shortest_body_ = 0;
};

/// Reads what a ParcelWriter wrote. Throws cereal::Exception on a count that is damaged, or more
/// than the parcel can hold, before anything is allocated for it.
class ParcelReader : public cereal::InputArchive<ParcelReader, cereal::AllowEmptyClassElision> {
 public:
  /// `parcel` must outlive the reader.
  explicit ParcelReader(const Parcel& parcel)
      : InputArchive(this),
        whole_body_(parcel.body),
        body_(parcel.body),
        attachments_(parcel.attachments) {}

  void read_bytes(void* bytes, std::size_t size);
  std::uint64_t read_count();
  Buffer read_buffer();
  /// Throws unless a mark is next, and stands where it was written.
  void verify_mark();

  /// Throws unless a checksum is next, and fits what has been read.
  void verify_checksum();

  /// Throws unless all that was written has been read.
  void verify_end() const;

 private:
  std::span<const std::byte> take(std::size_t size);

  std::size_t bytes_read() const noexcept { return whole_body_.size() - body_.size(); }

  std::span<const std::byte> whole_body_;
  /// What is left of the body and the attachments.
  std::span<const std::byte> body_;
  std::span<const Buffer> attachments_;
  /// The length to which the writer has padded the body, if it was shorter.
  std::size_t shortest_body_ = 0;
};

// The functions through which cereal reaches the two archives.

template <class Number>
  requires std::is_arithmetic_v<Number>
void save(ParcelWriter& writer, const Number& number) {
  writer.write_bytes(&number, sizeof number);
}

template <class Number>
  requires std::is_arithmetic_v<Number>
void load(ParcelReader& reader, Number& number) {
  reader.read_bytes(&number, sizeof number);
}

template <class T>
void save(ParcelWriter& writer, const cereal::NameValuePair<T>& pair) {
  writer(pair.value);
}

template <class T>
void load(ParcelReader& reader, cereal::NameValuePair<T>& pair) {
  reader(pair.value);
}

template <class T>
void save(ParcelWriter& writer, const cereal::SizeTag<T>& tag) {
  writer.write_count(tag.size);
}

template <class T>
void load(ParcelReader& reader, cereal::SizeTag<T>& tag) {
  tag.size = reader.read_count();
}

template <class T>
void save(ParcelWriter& writer, const cereal::BinaryData<T>& binary) {
  writer.write_bytes(binary.data, binary.size);
}

template <class T>
void load(ParcelReader& reader, cereal::BinaryData<T>& binary) {
  reader.read_bytes(binary.data, binary.size);
}

inline void save(ParcelWriter& writer, const Buffer& buffer) {
  writer.write_buffer(buffer);
}

inline void load(ParcelReader& reader, Buffer& buffer) {
  buffer = reader.read_buffer();
}

template <class... Fields>
Parcel pack(const Fields&... fields) {
  ParcelWriter writer;
  writer(fields...);
  return writer.finish();
}

template <class T>
T unpack(const Parcel& parcel) {
  T content{};
  ParcelReader reader(parcel);
  reader(content);
  return content;
}

}  // namespace tagflow::detail

CEREAL_SETUP_ARCHIVE_TRAITS(tagflow::detail::ParcelReader, tagflow::detail::ParcelWriter)
