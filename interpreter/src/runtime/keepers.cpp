#include <tagflow/interpreter/keepers.hpp>

#include <memory>
#include <string>
#include <utility>

namespace tagflow::detail {
namespace {

class Keeper final : public Kernel {
 public:
  explicit Keeper(Value& kept) : kept_(kept) {}

  void fire(Inputs inputs, Outputs& /*outputs*/, Firing& /*firing*/) override {
    kept_ = std::move(inputs.front());
  }

 private:
  Value& kept_;
};

}  // namespace

void keep_on_every_rank(Graph& graph, Outlet producer, int ranks, Value& kept) {
  for (Rank rank = 0; rank < ranks; ++rank) {
    graph.add({.name = "result " + std::to_string(rank),
               .kind = NodeKind::serial,
               .inputs = {{.type = &graph.type_of(producer), .producer = producer}},
               .kernel = std::make_unique<Keeper>(kept),
               .pin = rank});
  }
}

}  // namespace tagflow::detail
