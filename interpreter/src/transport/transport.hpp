#pragma once

#include <tagflow/graph/archive.hpp>
#include <tagflow/graph/tag.hpp>

#include <cstddef>
#include <memory>
#include <vector>

namespace tagflow::detail {

struct Outgoing {
  Rank to = 0;
  Parcel parcel;
  /// Kept until the parcel has left.
  std::shared_ptr<const void> sender;
};

struct Incoming {
  Rank from = 0;
  Parcel parcel;
};

/// The transfers that have completed.
struct Traffic {
  std::vector<Incoming> arrived;
  std::vector<std::unique_ptr<Outgoing>> sent;
};

/// Moves parcels between ranks, reliably but in no promised order. One thread at a time.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  virtual Rank rank() const noexcept = 0;
  virtual int ranks() const noexcept = 0;

  /// If not, only the thread that made the transport may use it.
  virtual bool allows_any_thread() const noexcept = 0;

  /// Never blocks.
  virtual void send(std::unique_ptr<Outgoing> outgoing) = 0;

  /// Advances the transfers without blocking. Returns whether some are still under way.
  virtual bool progress(Traffic& traffic) = 0;

  /// Collective. Returns once every parcel that was ever sent has arrived, and drops those that
  /// nobody has asked for.
  virtual void drain() = 0;

  /// Collective. Gives every rank the bytes of all ranks, by rank.
  virtual std::vector<std::vector<std::byte>> all_gather(const std::vector<std::byte>& own) = 0;
};

/// Collective. Gives every rank the values of all ranks, by rank. They must hold no Buffer.
template <class T>
std::vector<T> exchange(Transport& transport, const T& own) {
  std::vector<T> values;
  for (std::vector<std::byte>& bytes : transport.all_gather(pack(own).body)) {
    values.push_back(unpack<T>({.body = std::move(bytes), .attachments = {}}));
  }
  return values;
}

}  // namespace tagflow::detail
