#include "bodies/cpu_body.hpp"

#include <stdexcept>
#include <utility>

#include "arrays/host_arrays.hpp"
#include "model/names.hpp"

namespace tagflow::opencl::detail {
namespace {

class CpuPass final : public CpuLaunch {
 public:
  CpuPass(const Blueprint& blueprint, const Task& task)
      : model_(blueprint.model()), products_(blueprint.products()), task_(task) {}

  Arrays run() && {
    for (const AnyArray& input : task_.inputs) {
      inputs_.push_back(input.buffer(task_.firing));
    }
    const auto body = task_.firing.span("CPU body");
    for (std::size_t product = 0; product < products_.size(); ++product) {
      outputs_.push_back(make_product(product));
    }
    for (; iteration_ < iterations() && task_.firing.is_wanted(); ++iteration_) {
      if (iteration_ > 0) {
        swap();
      }
      model_.cpu(*this);
    }
    return collect_outputs();
  }

  Shape shape(std::string_view port) const override {
    const std::optional<std::size_t> input = find_named(model_.inputs, port);
    return input ? task_.inputs[*input].shape()
                 : task_.measures.shapes[find(products_, "port", port)];
  }

  std::span<const double> constant(std::string_view name) const override {
    return model_.constants[find(model_.constants, "constant", name)].values;
  }

  std::int64_t iteration() const noexcept override { return iteration_; }
  std::int64_t iterations() const noexcept override { return task_.measures.iterations; }
  Age age() const noexcept override { return task_.firing.age(); }

 private:
  template <class List>
  static std::size_t find(const List& list, const char* kind, std::string_view name) {
    const std::optional<std::size_t> found = find_named(list, name);
    if (!found) {
      throw std::invalid_argument(
          fmt::format("its CPU body asks for the {} \"{}\", which it does not have", kind, name));
    }
    return *found;
  }

  template <class Ports>
  static std::size_t find_port(const Ports& ports, const char* kind, std::string_view name,
                               ElementType type) {
    const std::size_t port = find(ports, kind, name);
    if (ports[port].type != type) {
      throw std::invalid_argument(fmt::format("{} \"{}\" holds {}, but its CPU body asks for {}",
                                              kind, name, to_string(ports[port].type),
                                              to_string(type)));
    }
    return port;
  }

  std::span<const std::byte> input_bytes(std::string_view port, ElementType type) const override {
    return inputs_[find_port(model_.inputs, "input", port, type)].view();
  }

  std::span<std::byte> output_bytes(std::string_view port, ElementType type) const override {
    return outputs_[find_port(products_, "output", port, type)].edit();
  }

  Buffer make_product(std::size_t number) const {
    const Product& product = products_[number];
    return filled_on_host(product.initial.value_or(0), task_.measures.shapes[number], product.type,
                          product.name);
  }

  void swap() {
    for (std::size_t product = 0; product < products_.size(); ++product) {
      if (const std::optional<std::size_t> input = products_[product].swapped_input) {
        std::swap(inputs_[*input], outputs_[product]);
        if (iteration_ == 1) {
          outputs_[product] = make_product(product);
        }
      }
    }
  }

  Arrays collect_outputs() {
    Arrays outputs;
    for (std::size_t output = 0; output < model_.outputs.size(); ++output) {
      const Product& product = products_[output];
      outputs.push_back(
          product.swapped_input && iterations() == 0
              ? task_.inputs[*product.swapped_input]
              : AnyArray(product.type, task_.measures.shapes[output], std::move(outputs_[output])));
    }
    return outputs;
  }

  const FlowModel& model_;
  const std::vector<Product>& products_;
  const Task& task_;
  std::vector<Buffer> inputs_;
  /// By product. The body writes to them through a const reference to this.
  mutable std::vector<Buffer> outputs_;
  std::int64_t iteration_ = 0;
};

}  // namespace

Outcome run_on_cpu(const Blueprint& blueprint, const Task& task) {
  Arrays outputs = CpuPass(blueprint, task).run();
  return {std::move(outputs), std::chrono::steady_clock::now()};
}

}  // namespace tagflow::opencl::detail
