#include <utility>

#include "filters/nodes/kernels.hpp"
#include "filters/nodes/tokens.hpp"

namespace tagflow::detail::filters {
namespace {

void throw_any(const Fault& fault) {
  if (fault) {
    throw NestedFailure{*fault};
  }
}

class PoolingKernel final : public Kernel {
 public:
  PoolingKernel(const ElementType& type, const ItemBoundary& boundary)
      : take_(boundary.take), pool_(make_tape(type)) {}

  void fire(Inputs inputs, Outputs& outputs, Firing& /*firing*/) override {
    if (!inputs.empty()) {
      take_(inputs.front(), pool_->make_room(1).data());
      pool_->extend(1);
      return;
    }
    Bundle bundle;
    bundle.portions.push_back({items_on(std::exchange(pool_, make_tape(pool_->type())))});
    append(outputs, std::move(bundle));
  }

  /// Each turn ends with an empty pool.
  Persistence persistence() const override { return Persistence::stateless; }

 private:
  void (*take_)(Value& token, std::byte* to);
  std::shared_ptr<Tape> pool_;
};

class ItemGivingKernel final : public Kernel {
 public:
  explicit ItemGivingKernel(const ItemBoundary& boundary) : give_(boundary.give) {}

  void fire(Inputs inputs, Outputs& outputs, Firing& /*firing*/) override {
    if (!inputs.empty()) {
      portion_ = std::move(inputs.front().take<Bundle>().portions.front());
      given_ = 0;
    }
    const RawItems& items = portion_.items;
    if (given_ == items.size) {
      throw_any(std::exchange(portion_, {}).fault);
      return;
    }
    // The last segment has made them for this node alone.
    give_(const_cast<std::byte*>(items.data) + (given_ * items.type->size), outputs);
    ++given_;
  }

  /// It is saved only once it has given all of a bundle.
  Persistence persistence() const override { return Persistence::stateless; }

 private:
  void (*give_)(std::byte* item, Outputs& outputs);
  Portion portion_;
  std::size_t given_ = 0;
};

/// A firing cannot both give and throw. So a fault that follows some items waits for the next.
class ChunkGivingKernel final : public Kernel {
 public:
  explicit ChunkGivingKernel(const ChunkBoundary& boundary) : boundary_(boundary) {}

  void fire(Inputs inputs, Outputs& outputs, Firing& /*firing*/) override {
    throw_any(fault_);
    auto&& bundle = inputs.front().take<Bundle>();
    Portion& portion = bundle.portions.front();
    fault_ = portion.fault;
    if (portion.items.size == 0 || boundary_.fails_at_once) {
      throw_any(fault_);
    }
    boundary_.give(std::move(portion.items), outputs);
  }

  void finish(Firing& /*firing*/) override { throw_any(fault_); }

  /// To have snapshots at all keeps the segments' from passing a fault, which they do not all see.
  /// So a run that has failed goes on from before that.
  Persistence persistence() const override { return Persistence::saved; }
  void save(ParcelWriter& /*writer*/) override { throw_any(fault_); }

 private:
  ChunkBoundary boundary_;
  Fault fault_;
};

}  // namespace

std::unique_ptr<Kernel> make_pooling_kernel(const ElementType& type, const ItemBoundary& boundary) {
  return std::make_unique<PoolingKernel>(type, boundary);
}

std::unique_ptr<Kernel> make_giving_kernel(const ItemBoundary& boundary) {
  return std::make_unique<ItemGivingKernel>(boundary);
}

std::unique_ptr<Kernel> make_giving_kernel(const ChunkBoundary& boundary) {
  return std::make_unique<ChunkGivingKernel>(boundary);
}

}  // namespace tagflow::detail::filters
