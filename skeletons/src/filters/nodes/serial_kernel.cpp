#include <utility>
#include <vector>

#include "filters/compiling/savability.hpp"
#include "filters/nodes/kernels.hpp"
#include "filters/nodes/tokens.hpp"
#include "filters/running/feeding.hpp"
#include "filters/running/saving.hpp"

namespace tagflow::detail::filters {
namespace {

class SerialSegmentKernel final : public Kernel {
 public:
  SerialSegmentKernel(std::shared_ptr<const Segment> segment, ReadChunk read)
      : segment_(std::move(segment)), read_(read), last_sizes_(segment_->network.outputs.size()) {}

  void open(Firing& /*firing*/) override {
    runner_ = std::make_unique<Runner>(*segment_, Width::single);
  }

  void fire(Inputs inputs, Outputs& outputs, Firing& firing) override {
    const Bundle given = take_bundle(inputs.front(), read_);
    const Drains drains = make_drains(given.destination);
    feed_items(*runner_, take_inputs(given), drains, firing.rank());
    Bundle result = keep_slots(given, *segment_);
    for (std::size_t output = 0; output < drains.size(); ++output) {
      last_sizes_[output] = drains[output].tape->size();
      result.portions.push_back({items_on(drains[output].tape), runner_->fault_at_output(output)});
    }
    append(outputs, std::move(result));
  }

  /// The stream may have ended before a failure has held up any output.
  void finish(Firing& /*firing*/) override {
    if (const Fault fault = std::exchange(runner_, nullptr)->own_fault()) {
      throw NestedFailure{*fault};
    }
  }

  /// The first `save` refuses what it must, since that can name the filter.
  Persistence persistence() const override { return Persistence::saved; }
  std::uint64_t identity() override { return runner_->identity(); }

  void save(ParcelWriter& writer) override {
    check_savable(*segment_);
    save_outline(writer, *segment_);
    runner_->save(writer);
  }

  void restore(ParcelReader& reader) override {
    check_savable(*segment_);
    verify_outline(reader, *segment_);
    runner_->restore(reader);
  }

 private:
  Stretches take_inputs(const Bundle& given) {
    Stretches stretches;
    for (std::size_t input = 0; input < segment_->slots_read.size(); ++input) {
      const Portion& portion = given.portions[segment_->slots_read[input]];
      const RawItems none{portion.items.type};
      const bool is_broken = runner_->input_fault(input) != nullptr;
      stretches.push_back({runner_->input(input).end(), none, is_broken ? none : portion.items});
      if (portion.fault && !is_broken) {
        runner_->break_input(input, portion.fault);
      }
    }
    return stretches;
  }

  Drains make_drains(std::span<std::byte> destination) const {
    Drains drains;
    for (std::size_t output = 0; output < last_sizes_.size(); ++output) {
      drains.push_back({make_output_tape(*segment_, output, destination)});
      if (destination.empty() || !segment_->is_last) {
        drains.back().tape->make_room(last_sizes_[output]);
      }
    }
    return drains;
  }

  std::shared_ptr<const Segment> segment_;
  ReadChunk read_;
  std::unique_ptr<Runner> runner_;
  /// The best guess at how much each output will get.
  std::vector<std::size_t> last_sizes_;
};

}  // namespace

std::unique_ptr<Kernel> make_serial_kernel(std::shared_ptr<const Segment> segment, ReadChunk read) {
  return std::make_unique<SerialSegmentKernel>(std::move(segment), read);
}

}  // namespace tagflow::detail::filters
