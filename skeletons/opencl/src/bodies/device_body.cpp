#include "bodies/device_body.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "arrays/storage.hpp"
#include "bodies/bound_kernel.hpp"
#include "model/numbers.hpp"
#include "model/source_text.hpp"

namespace tagflow::opencl::detail {
namespace {

std::size_t bytes_of(const Blueprint& blueprint, const Task& task, std::size_t product) {
  return element_count(task.measures.shapes[product]) *
         element_bytes(blueprint.products()[product].type);
}

}  // namespace

/// Each is in order. As they are apart, one item's copies overlap another's launches; and as they
/// are one node's, a quick node does not wait for all that a slow one has enqueued.
struct DeviceBody::Queues {
  cl::CommandQueue uploads;
  cl::CommandQueue launches;
  cl::CommandQueue downloads;
};

/// One item's way through the device.
class DeviceBody::Pass {
 public:
  Pass(const DeviceBody& body, Task& task)
      : body_(body),
        products_(body.blueprint_.products()),
        queue_(body.queues_->launches),
        task_(task),
        commands_(&task.firing, tagflow::detail::OffloadingFiring::of(task.firing).device_trail()) {
  }

  Outcome run() && {
    // The outputs come first, so that nothing is uploaded for an item that they are too large for.
    arrays_.resize(body_.pools_.size());
    for (std::size_t product = 0; product < products_.size(); ++product) {
      arrays_[array_of(product)] = make_product(product);
    }
    if (task_.measures.iterations > 0) {
      bring_inputs();
      iterate();
    }
    queue_.flush();
    Arrays outputs = collect_outputs();
    return {std::move(outputs), commands_.finish()};
  }

 private:
  std::size_t array_of(std::size_t product) const { return task_.inputs.size() + product; }

  void bring_inputs() {
    for (std::size_t input = 0; input < task_.inputs.size(); ++input) {
      const AnyArray& array = task_.inputs[input];
      const Replica replica = ArrayAccess::storage(array)->on_device(
          *body_.pools_[input], array.shape(), body_.queues_->uploads, commands_);
      commands_.keep(replica.memory);
      arrays_[input] = replica.memory;
      if (replica.ready.get() != nullptr) {
        awaited_.push_back(replica.ready);
      }
    }
  }

  DeviceMemory make_product(std::size_t number) {
    const Product& product = products_[number];
    const auto [memory, is_new] =
        body_.pools_[array_of(number)]->take(task_.measures.shapes[number]);
    commands_.keep(memory);
    const std::optional<double> initial = initial_value(product, task_.measures);
    if (const std::size_t bytes = bytes_of(body_.blueprint_, task_, number);
        bytes > 0 && (initial || is_new)) {
      fill(*memory, bytes, product, initial.value_or(0));
    }
    return memory;
  }

  void fill(const cl::Buffer& buffer, std::size_t bytes, const Product& product, double number) {
    const Buffer element = repeated(number, 1, product.type, product.name);
    last_ = commands_.add(
        {body_.device_, DeviceAction::fill, product.name, bytes}, [&](cl::Event* event) {
          visit_element(product.type, [&]<DeviceElement T>(T /*element*/) {
            queue_.enqueueFillBuffer(buffer, element.view<T>().front(), 0, bytes, nullptr, event);
          });
        });
  }

  void iterate() {
    std::int64_t& iteration = task_.measures.values[Variables::iteration];
    for (; iteration < task_.measures.iterations; ++iteration) {
      if (iteration > 0) {
        if (!task_.firing.is_wanted()) {
          return;
        }
        queue_.flush();
        commands_.keep_pace();
        swap(iteration == 1);
      }
      for (const std::unique_ptr<BoundKernel>& kernel : body_.kernels_) {
        launch(*kernel);
      }
    }
  }

  void launch(BoundKernel& kernel) {
    cl::Event event = kernel.launch(arrays_, task_.measures, awaited_, commands_);
    if (event.get() != nullptr) {
      last_ = std::move(event);
      awaited_.clear();
    }
  }

  /// An input is never written, so after the first iteration a second array takes its place.
  void swap(bool is_first) {
    for (std::size_t product = 0; product < products_.size(); ++product) {
      if (const std::optional<std::size_t> input = products_[product].swapped_input) {
        DeviceMemory& output = arrays_[array_of(product)];
        std::swap(arrays_[*input], output);
        if (is_first) {
          output = make_product(product);
        }
      }
    }
  }

  Arrays collect_outputs() {
    Arrays outputs;
    for (std::size_t output = 0; output < task_.destinations.size(); ++output) {
      outputs.push_back(result_of(output));
      const std::shared_ptr<Storage> storage = ArrayAccess::storage(outputs.back());
      if (task_.destinations[output] != Destination::unknown) {
        storage->begin_download(commands_, &body_.queues_->downloads);
      }
      if (task_.destinations[output] == Destination::host_only) {
        storage->leave_device();
      }
    }
    return outputs;
  }

  AnyArray result_of(std::size_t output) const {
    const Product& product = products_[output];
    if (product.swapped_input && task_.measures.iterations == 0) {
      return task_.inputs[*product.swapped_input];
    }
    const std::size_t array = array_of(output);
    return ArrayAccess::array(
        product.type, task_.measures.shapes[output],
        std::make_shared<Storage>(Replica{&body_.device_, arrays_[array], last_},
                                  bytes_of(body_.blueprint_, task_, output), *body_.pools_[array],
                                  commands_.trail()));
  }

  const DeviceBody& body_;
  const std::vector<Product>& products_;
  const cl::CommandQueue& queue_;
  Task& task_;
  Commands commands_;
  std::vector<DeviceMemory> arrays_;
  /// What the next launch must wait for, on other queues.
  std::vector<cl::Event> awaited_;
  /// The last command on `queue_`.
  cl::Event last_;
};

DeviceBody::DeviceBody(const Blueprint& blueprint, Device& device)
    : blueprint_(blueprint), device_(device) {
  const FlowModel& model = blueprint.model();
  calling_opencl([&] {
    const cl::Program program = device.build(located(model.source, "source", 1));
    queues_ = std::make_unique<Queues>(
        Queues{device.make_queue(), device.make_queue(), device.make_queue()});
    for (const LaunchPlan& plan : blueprint.launches()) {
      kernels_.push_back(
          std::make_unique<BoundKernel>(blueprint, plan, program, device, queues_->launches));
    }
  });
  for (const InputPort& input : model.inputs) {
    pools_.push_back(std::make_shared<MemoryPool>(device, input.name, input.type));
  }
  for (const Product& product : blueprint.products()) {
    pools_.push_back(std::make_shared<MemoryPool>(device, product.name, product.type));
  }
}

DeviceBody::~DeviceBody() = default;

bool DeviceBody::can_hold(const Task& task) const {
  std::size_t largest = std::ranges::max(task.inputs | std::views::transform(&AnyArray::byte_size));
  for (std::size_t product = 0; product < blueprint_.products().size(); ++product) {
    largest = std::max(largest, bytes_of(blueprint_, task, product));
  }
  return largest <= device_.info().largest_buffer_bytes;
}

Outcome DeviceBody::run(Task task) const {
  return calling_opencl([&] { return Pass(*this, task).run(); });
}

}  // namespace tagflow::opencl::detail
