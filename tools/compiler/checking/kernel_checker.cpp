#include "compiler/checking/kernel_checker.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

#include "compiler/checking/accesses.hpp"
#include "compiler/checking/instances.hpp"
#include "compiler/checking/last_uses.hpp"
#include "compiler/limits.hpp"
#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

/// The targets that an instance has stored to, at some place in its body.
struct Stored {
  std::bitset<limits::statements> perhaps{};
  std::bitset<limits::statements> surely{};
};

bool is_same_place(const Access& one, const Access& other) {
  return one.field == other.field && one.ages == other.ages && one.subscripts == other.subscripts;
}

class KernelChecker {
 public:
  KernelChecker(const syntax::Kernel& written, const Scope& scope, std::vector<Field>& fields)
      : written_(written),
        fields_(fields),
        scope_(scope.inside(written.name)),
        kernel_{.identity = scope.declare(written.name, {.kind = Symbol::Kind::kernel})} {}

  Kernel run() && {
    declare_variables();
    declare_locals();
    for (const syntax::Fetch& fetch : written_.fetches) {
      add_fetch(fetch);
    }
    kernel_.body = actions_of(written_.body);
    for (std::size_t target = 0; target < kernel_.targets.size(); ++target) {
      kernel_.targets[target].is_certain = stored_.surely[target];
    }
    if (written_.finish) {
      kernel_.finish = checked(*written_.finish);
    }
    if (written_.rank) {
      kernel_.pin = {scope_.number(*written_.rank, 0, "a rank"), written_.rank->position};
    }
    check_instances(kernel_, fields_);
    find_last_uses(kernel_);
    return std::move(kernel_);
  }

 private:
  void declare_variables() {
    for (const syntax::Name& age : written_.ages) {
      scope_.declare(age, {.kind = Symbol::Kind::age});
      kernel_.ages.push_back(age);
    }
    for (const auto& [name, step] : written_.indices) {
      scope_.declare(name, {.kind = Symbol::Kind::index});
      kernel_.indices.push_back(
          {name, step ? std::optional(scope_.number(*step, 1, "a step")) : std::nullopt});
    }
  }

  void declare_locals() {
    for (const syntax::Variable& local : written_.locals) {
      declare_local(local);
    }
    for (const syntax::Variable& variable : written_.state_variables) {
      declare_local(variable).is_state = true;
    }
    for (const syntax::Code& state : written_.states) {
      kernel_.states.push_back(checked(state));
    }
  }

  Local& declare_local(const syntax::Variable& variable) {
    const Symbol symbol{.kind = Symbol::Kind::local, .number = std::ssize(kernel_.locals)};
    kernel_.locals.push_back({scope_.declare(variable.name, symbol), scope_.value_type(variable)});
    return kernel_.locals.back();
  }

  std::size_t local_named(const syntax::Name& name) const {
    return static_cast<std::size_t>(scope_.require(name, Symbol::Kind::local, "local").number);
  }

  syntax::Code checked(const syntax::Code& code) {
    kernel_.names.insert(code.names.begin(), code.names.end());
    kernel_.assigned.insert(code.assigned.begin(), code.assigned.end());
    return code;
  }

  void add_fetch(const syntax::Fetch& written) {
    const auto& [name, position] = written.local;
    Fetch fetch{.edge = written.edge ? written.edge->text : "",
                .local = local_named(written.local)};
    Local& local = kernel_.locals[fetch.local];
    if (local.is_state || std::exchange(local.is_fetched, true)) {
      fail(position, "\"{}\" is {}; each fetch needs a local of its own", name,
           local.is_state ? "state" : "fetched already");
    }
    fetch.access = accesses_.fetch(written, local);
    fetch.converts = needs_conversion(fetch.access.type, local.type,
                                      fmt::format("fetch \"{}\"", name), position);
    kernel_.fetches.push_back(std::move(fetch));
  }

  Actions actions_of(const syntax::Statements& statements) {
    Actions actions;
    for (const syntax::Statement& statement : statements) {
      std::visit([&](const auto& written) { actions.emplace_back(this->checked(written)); },
                 statement);
    }
    return actions;
  }

  syntax::Stop checked(const syntax::Stop& stop) const {
    if (!is_source(kernel_)) {
      fail(stop.position, "\"final;\" ends a source, which has an age that no fetch gives");
    }
    return stop;
  }

  Branch checked(const syntax::Branch& written) {
    const Stored before = stored_;
    Branch branch{.condition = checked(written.condition), .then = actions_of(written.then)};
    const Stored after_then = std::exchange(stored_, before);
    branch.otherwise = actions_of(written.otherwise);
    stored_.perhaps |= after_then.perhaps;
    stored_.surely &= after_then.surely;
    return branch;
  }

  Store checked(const syntax::Store& written) {
    const Access access = accesses_.store(written);
    Field& field = fields_[access.field];
    Store store{.position = written.position,
                .target = target_for(access),
                .value = written.value.text,
                .local = stored_local(written.value),
                .converts = true,
                .is_final = written.is_final};
    if (store.local && !field.channel) {
      store.converts =
          needs_conversion(kernel_.locals[*store.local].type, access.type,
                           fmt::format("store \"{}\"", store.value), written.value.position);
    }
    if (store.is_final) {
      note_final_store(field, store);
    }
    ++kernel_.targets[store.target].stores;
    stored_.perhaps.set(store.target);
    stored_.surely.set(store.target);
    return store;
  }

  std::optional<std::size_t> stored_local(const syntax::Name& name) const {
    const auto has_it = [&name](const syntax::Code& state) {
      return state.names.contains(name.text);
    };
    const bool is_cpp_state = scope_.find(name.text, Symbol::Kind::local) == nullptr &&
                              std::ranges::any_of(kernel_.states, has_it);
    return is_cpp_state ? std::nullopt : std::optional(local_named(name));
  }

  /// Stores to an output append to each other, and so always share their target.
  std::size_t target_for(const Access& access) {
    const bool appends = fields_[access.field].channel.has_value();
    for (std::size_t target = 0; target < kernel_.targets.size(); ++target) {
      const Access& other = kernel_.targets[target].access;
      if (!is_same_place(access, other)) {
        continue;
      }
      if (appends || !stored_.perhaps[target]) {
        return target;
      }
      if (stored_.surely[target] && !access.type.is_set) {
        fail(access.position, "line {} has stored to this already", other.position.line());
      }
    }
    kernel_.targets.push_back({access});
    return kernel_.targets.size() - 1;
  }

  void note_final_store(Field& field, const Store& store) {
    if (field.ageing == syntax::Ageing::none && !is_source(kernel_)) {
      fail(store.position,
           R"(this store cannot be final: "{}" has no last age, and "{}" is no source)",
           field.identity.name, kernel_.identity.name);
    }
    if (field.ageing == syntax::Ageing::plain) {
      field.ageing = syntax::Ageing::all;
    }
    kernel_.targets[store.target].may_be_final = true;
  }

  const syntax::Kernel& written_;
  std::vector<Field>& fields_;
  Scope scope_;
  Kernel kernel_;
  AccessChecker accesses_{fields_, kernel_, scope_};
  Stored stored_;
};

}  // namespace

Kernel check_kernel(const syntax::Kernel& written, const Scope& scope, std::vector<Field>& fields) {
  return KernelChecker(written, scope, fields).run();
}

}  // namespace tagflow::compiler
