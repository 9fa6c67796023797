#include "compiler/checking/last_uses.hpp"

#include <ranges>
#include <set>

namespace tagflow::compiler {
namespace {

/// What may follow a place in a kernel's body.
struct Sequel {
  /// C++ may reach any local, if only through a macro.
  bool has_code = false;
  std::set<std::size_t> stored_locals{};
};

void mark_store(Store& store, Kernel& kernel, Sequel& sequel) {
  if (!store.local) {
    return;
  }
  Local& local = kernel.locals[*store.local];
  const bool is_stored_last = sequel.stored_locals.insert(*store.local).second;
  store.is_last_use = is_stored_last && !sequel.has_code && !local.is_state;
  const Target& target = kernel.targets[store.target];
  const bool is_plain = target.is_certain && !target.may_be_final && target.stores == 1;
  if (store.is_last_use && is_plain && !store.converts && !local.is_fetched) {
    local.target = store.target;
  }
}

void mark_actions(Actions& actions, Kernel& kernel, Sequel sequel) {
  for (Action& action : std::views::reverse(actions)) {
    if (auto* store = std::get_if<Store>(&action)) {
      mark_store(*store, kernel, sequel);
    } else if (auto* branch = std::get_if<Branch>(&action)) {
      mark_actions(branch->then, kernel, sequel);
      mark_actions(branch->otherwise, kernel, sequel);
      sequel.has_code = true;
    } else if (std::holds_alternative<syntax::Code>(action)) {
      sequel.has_code = true;
    }
  }
}

}  // namespace

void find_last_uses(Kernel& kernel) {
  mark_actions(kernel.body, kernel, {});
}

}  // namespace tagflow::compiler
