#include "filters/nodes/tokens.hpp"

#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace tagflow::detail::filters {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<std::string, const ElementType*> types;
};

Registry& registry() {
  static Registry only;
  return only;
}

std::size_t bytes_of(const RawItems& items) {
  return items.type->bytes_held(items.data, items.size);
}

}  // namespace

void register_type(const ElementType& type) {
  const std::scoped_lock lock(registry().mutex);
  registry().types.emplace(type.identity->name(), &type);
}

void save(ParcelWriter& writer, const RawItems& items) {
  writer(std::string(items.type->identity->name()));
  save_items(writer, items);
}

void load(ParcelReader& reader, RawItems& items) {
  std::string name;
  reader(name);
  std::unique_lock lock(registry().mutex);
  const ElementType& type = *registry().types.at(name);
  lock.unlock();
  items = load_items(reader, type);
}

std::size_t Bundle::byte_size() const {
  std::size_t bytes = sizeof(Bundle);
  for (const Portion& portion : portions) {
    bytes += bytes_of(portion.items);
  }
  return bytes;
}

std::size_t Block::byte_size() const {
  std::size_t bytes = sizeof(Block);
  for (const Stretch& stretch : inputs) {
    bytes += bytes_of(stretch.older) + bytes_of(stretch.newer);
  }
  return bytes;
}

Bundle take_bundle(Value& token, Chunk (*read)(const Value& token)) {
  if (read == nullptr) {
    return token.take<Bundle>();
  }
  Chunk chunk = read(token);
  Bundle bundle{.destination = chunk.destination};
  bundle.portions.push_back({std::move(chunk.items)});
  return bundle;
}

Bundle keep_slots(const Bundle& bundle, const Segment& segment) {
  Bundle kept{.destination = bundle.destination};
  for (const std::size_t slot : segment.slots_kept) {
    kept.portions.push_back(bundle.portions[slot]);
  }
  return kept;
}

std::shared_ptr<Tape> make_output_tape(const Segment& segment, std::size_t output,
                                       std::span<std::byte> destination) {
  const ElementType& type = *segment.network.tapes[segment.network.outputs[output]];
  return segment.is_last && type.is_plain ? make_tape(type, destination) : make_tape(type);
}

}  // namespace tagflow::detail::filters
