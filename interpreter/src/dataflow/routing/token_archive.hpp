#pragma once

#include <tagflow/graph/error.hpp>
#include <tagflow/graph/value_type.hpp>

#include <cstdint>

namespace tagflow::detail {

/// Stands where a token without a value has its gap. Checkpoints store these bytes.
inline constexpr std::uint8_t no_gap = 0xff;

inline void write_token_to(ParcelWriter& writer, const ValueType& type, const Value& token) {
  const std::uint8_t gap = token.has_value() ? no_gap : static_cast<std::uint8_t>(token.gap());
  writer.write_bytes(&gap, sizeof gap);
  if (token.has_value()) {
    type.save(writer, token);
    writer.write_mark();
  } else if (token.has_failed()) {
    writer(token.read<Mishap>());
  }
}

inline Value read_token_from(ParcelReader& reader, const ValueType& type) {
  std::uint8_t gap = 0;
  reader.read_bytes(&gap, sizeof gap);
  if (gap == no_gap) {
    Value value = type.load(reader);
    reader.verify_mark();
    return value;
  }
  if (static_cast<Gap>(gap) != Gap::failed) {
    return Value(static_cast<Gap>(gap));
  }
  Mishap mishap;
  reader(mishap);
  return Value::failed_by(std::move(mishap));
}

}  // namespace tagflow::detail
