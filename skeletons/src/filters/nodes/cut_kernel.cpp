#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "filters/compiling/savability.hpp"
#include "filters/nodes/kernels.hpp"
#include "filters/nodes/tokens.hpp"
#include "filters/running/block_runner.hpp"
#include "filters/running/saving.hpp"

namespace tagflow::detail::filters {
namespace {

bool is_empty(Extent extent) {
  return extent.first == extent.end;
}

class CutKernel final : public Kernel {
 public:
  CutKernel(std::shared_ptr<Fission> fission, ReadChunk read)
      : fission_(std::move(fission)),
        segment_(fission_->segment()),
        network_(segment_.network),
        read_(read),
        runner_(segment_, fission_->geometry()),
        input_faults_(network_.inputs.size()),
        given_(network_.outputs.size()) {
    for (const TapeId input : network_.inputs) {
      histories_.emplace_back(*network_.tapes[input]);
    }
  }

  void fire(Inputs inputs, Outputs& outputs, Firing& firing) override {
    const Bundle bundle = take_bundle(inputs.front(), read_);
    const Stretches stretches = take_inputs(bundle);
    const Extents extents = find_new_outputs(stretches);
    Task task{keep_slots(bundle, segment_)};
    if (has_broken_input_ || std::ranges::all_of(extents, is_empty) ||
        fission_->is_trifle(fission_->geometry().iterations_in(extents))) {
      compute_here(stretches, extents, task.bundle, firing.rank());
    } else {
      task.block = {stretches, extents};
      for (Stretch& stretch : task.block.inputs) {
        // The history is about to change.
        stretch.older = concatenate(stretch.older, {stretch.older.type});
      }
    }
    keep_histories(stretches);
    append(outputs, std::move(task));
  }

  Persistence persistence() const override { return Persistence::saved; }

  void save(ParcelWriter& writer) override {
    check_savable(segment_);
    save_outline(writer, segment_);
    for (std::size_t input = 0; input < histories_.size(); ++input) {
      save_tape(writer, histories_[input]);
      save_fault(writer, input_faults_[input]);
    }
    for (const Extent& given : given_) {
      writer(given.end);
    }
  }

  void restore(ParcelReader& reader) override {
    check_savable(segment_);
    verify_outline(reader, segment_);
    for (std::size_t input = 0; input < histories_.size(); ++input) {
      restore_tape(reader, histories_[input]);
      input_faults_[input] = load_fault(reader);
      has_broken_input_ = has_broken_input_ || input_faults_[input] != nullptr;
    }
    for (Extent& given : given_) {
      reader(given.end);
      given.first = given.end;
    }
  }

 private:
  Stretches take_inputs(const Bundle& bundle) {
    Stretches stretches;
    for (std::size_t input = 0; input < histories_.size(); ++input) {
      const Tape& history = histories_[input];
      const Portion& portion = bundle.portions[segment_.slots_read[input]];
      Fault& fault = input_faults_[input];
      stretches.push_back({.first = history.begin(),
                           .older = {&history.type(), history.at(history.begin()), history.size()},
                           .newer = fault ? RawItems{&history.type()} : portion.items});
      if (portion.fault && !fault) {
        fault = portion.fault;
        has_broken_input_ = true;
      }
    }
    return stretches;
  }

  Extents find_new_outputs(const Stretches& stretches) {
    TapeCounts items(network_.tapes.size(), 0);
    for (std::size_t input = 0; input < stretches.size(); ++input) {
      items[network_.inputs[input]] = end_of(stretches[input]);
    }
    for (const Actor& actor : network_.actors) {
      supply(actor, items);
    }
    Extents extents;
    for (std::size_t output = 0; output < given_.size(); ++output) {
      const Count end = items[network_.outputs[output]];
      extents.push_back({given_[output].end, end});
      given_[output] = {end, end};
    }
    return extents;
  }

  void compute_here(const Stretches& stretches, const Extents& extents, Bundle& bundle, Rank rank) {
    Drains drains;
    for (std::size_t output = 0; output < extents.size(); ++output) {
      drains.push_back({make_output_tape(segment_, output, bundle.destination)});
      drains.back().tape->make_room(extents[output].end - extents[output].first);
    }
    if (has_broken_input_) {
      // Only a runner that has had all the items can tell which outputs wait for the broken input.
      runner_.compute_singly(stretches, extents, drains, rank);
      for (std::size_t input = 0; input < input_faults_.size(); ++input) {
        runner_.single().break_input(input, input_faults_[input]);
      }
    } else if (!std::ranges::all_of(extents, is_empty)) {
      const auto start = std::chrono::steady_clock::now();
      runner_.compute(stretches, extents, drains, rank);
      fission_->learn(Fission::seconds_since(start, fission_->geometry().iterations_in(extents)));
    }
    for (std::size_t output = 0; output < extents.size(); ++output) {
      const RawItems items = items_on(drains[output].tape);
      const bool is_short = items.size < extents[output].end - extents[output].first;
      bundle.portions.push_back({items, fault_at(output, is_short)});
    }
  }

  /// A failed firing that no output has needed yet might not have been made in a block, and so must
  /// not count here.
  Fault fault_at(std::size_t output, bool is_short) {
    Fault fault = runner_.single().fault_at_output(output);
    return is_short || std::ranges::count(input_faults_, fault) > 0 ? fault : nullptr;
  }

  void keep_histories(const Stretches& stretches) {
    const TapeCounts starts = fission_->geometry().starts_for(given_);
    for (std::size_t input = 0; input < histories_.size(); ++input) {
      Tape& history = histories_[input];
      const RawItems& newer = stretches[input].newer;
      const Count start = std::min(starts[network_.inputs[input]], end_of(stretches[input]));
      const std::size_t skipped = start - std::min(start, history.end());
      history.drop_before(start);
      if (skipped > 0) {
        history.restart_at(start);
      }
      history.append_copies(newer.data + (skipped * newer.type->size), newer.size - skipped);
    }
  }

  std::shared_ptr<Fission> fission_;
  const Segment& segment_;
  const Network& network_;
  ReadChunk read_;
  BlockRunner runner_;

  // By input.
  /// The items that later outputs will need.
  std::vector<Tape> histories_;
  std::vector<Fault> input_faults_;
  bool has_broken_input_ = false;

  /// By output, an empty extent at the end of what earlier chunks have given.
  Extents given_;
};

}  // namespace

std::unique_ptr<Kernel> make_cut_kernel(std::shared_ptr<Fission> fission, ReadChunk read) {
  return std::make_unique<CutKernel>(std::move(fission), read);
}

}  // namespace tagflow::detail::filters
