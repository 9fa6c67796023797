#include "compiler/writing/kernel_body.hpp"

#include <algorithm>

#include "compiler/writing/cpp_spelling.hpp"
#include "compiler/writing/declared_name.hpp"

namespace tagflow::compiler {
namespace {

struct Parameter {
  std::string type;
  std::string name;
  bool is_used = true;
};

std::string fetch_name(std::size_t number) {
  return fmt::format("p2g_fetch_{}", number + 1);
}

class BodyWriter {
 public:
  BodyWriter(const Kernel& kernel, const std::vector<Field>& fields, CppText& cpp)
      : kernel_(kernel), fields_(fields), cpp_(cpp) {}

  void run() {
    const std::string name = own_name("kernel", kernel_.identity);
    if (holds_state(kernel_)) {
      write_coroutine(name);
    } else {
      write_lambda(fmt::format("constexpr auto {} = []", name));
    }
  }

 private:
  /// A coroutine's frame keeps any declaration alive from one age to the next.
  void write_coroutine(const std::string& name) {
    std::vector<std::string> types;
    std::ranges::transform(parameters(), std::back_inserter(types), &Parameter::type);
    cpp_.at(kernel_.identity.position)
        .open("static p2g::Stateful<{}> {}() {{", comma_separated(types), name);
    std::vector<std::string> variables;
    for (const Local& local : kernel_.locals) {
      if (local.is_state) {
        write_zeros(local);
        variables.push_back(local.identity.name);
      }
    }
    for (const syntax::Code& state : kernel_.states) {
      cpp_.code(state);
    }
    write_kept_state(variables);
    write_lambda("const auto p2g_body = [&]");
    if (kernel_.finish) {
      cpp_.line("[[maybe_unused]] tagflow::Firing& this_firing = co_yield p2g_body;");
      write(*kernel_.finish);
    } else {
      cpp_.line("co_yield p2g_body;");
    }
    cpp_.close("}");
  }

  /// Tells checkpoints of the state, unless some of its variables cannot be told.
  void write_kept_state(const std::vector<std::string>& own) {
    std::vector<std::string> declared;
    for (const syntax::Code& state : kernel_.states) {
      const std::optional<std::string_view> name = declared_name(state.text);
      if (!name) {
        return;
      }
      declared.emplace_back(*name);
    }
    cpp_.at(kernel_.identity.position)
        .line("const auto p2g_state = p2g::kept_state(std::tie({}), std::tie({}));",
              comma_separated(own), comma_separated(declared));
    cpp_.line("co_yield p2g_state;");
  }

  void write_lambda(const std::string& opening) {
    cpp_.at(kernel_.identity.position).open("{}(", opening);
    const std::vector<Parameter> all = parameters();
    cpp_.indent();
    for (const Parameter& parameter : all) {
      cpp_.line("{}{} {}{}", parameter.is_used ? "" : "[[maybe_unused]] ", parameter.type,
                parameter.name, &parameter == &all.back() ? ") {" : ",");
    }
    cpp_.outdent();
    write_variables();
    write_locals();
    write(kernel_.body);
    cpp_.close("};");
  }

  std::vector<Parameter> parameters() const {
    std::vector<Parameter> all;
    for (const Fetch& fetch : kernel_.fetches) {
      const std::string& local = kernel_.locals[fetch.local].identity.name;
      all.push_back({type_of(fetch.access) + (fetch.access.type.extents.empty() ? "" : "&&"),
                     fetch.converts ? fetch_name(all.size()) : local,
                     fetch.converts || kernel_.names.contains(local)});
    }
    for (std::size_t number = 0; const Target& target : kernel_.targets) {
      const std::string value = type_of(target.access);
      all.push_back({chooses(target) ? fmt::format("p2g::Store<{}>&", value) : value + "&",
                     target_name(number++), false});
    }
    all.push_back({"p2g::Instance", "p2g_instance", false});
    return all;
  }

  std::string type_of(const Access& access) const {
    return cpp_type(access, fields_[access.field]);
  }
  bool chooses(const Target& target) const {
    return has_choice(target, fields_[target.access.field]);
  }

  std::string target_name(std::size_t number) const {
    const auto local = std::ranges::find(kernel_.locals, std::optional(number), &Local::target);
    return local == kernel_.locals.end() ? fmt::format("p2g_store_{}", number + 1)
                                         : local->identity.name;
  }

  void write_variables() {
    const auto write_variable = [this](const syntax::Name& name, const std::string& value) {
      cpp_.line("[[maybe_unused]] const std::int64_t {} = p2g_instance.{};", name.text, value);
    };
    for (std::size_t level = 0; level < kernel_.ages.size(); ++level) {
      write_variable(kernel_.ages[level], fmt::format("age({{{}}})", level));
    }
    for (std::size_t number = 0; number < kernel_.indices.size(); ++number) {
      write_variable(kernel_.indices[number].name, fmt::format("index({{{}}})", number));
    }
    if (kernel_.names.contains("this_firing")) {
      cpp_.line("[[maybe_unused]] tagflow::Firing& this_firing = p2g_instance.firing();");
    }
  }

  void write_locals() {
    for (std::size_t number = 0; number < kernel_.fetches.size(); ++number) {
      const Fetch& fetch = kernel_.fetches[number];
      const Local& local = kernel_.locals[fetch.local];
      if (fetch.converts) {
        cpp_.at(fetch.access.position)
            .line("[[maybe_unused]] auto {} = p2g::convert<{}>({});", local.identity.name,
                  cpp_type(local.type), fetch_name(number));
      }
    }
    for (const Local& local : kernel_.locals) {
      if (local.target) {
        write_own_extents(local, kernel_.targets[*local.target]);
      } else if (!local.is_fetched && !local.is_state) {
        write_zeros(local);
      }
    }
  }

  /// A target starts with the field's extents, and a local with those that it was declared with.
  void write_own_extents(const Local& local, const Target& target) {
    if (local.type.extents != target.access.type.extents) {
      cpp_.at(local.identity.position)
          .line("{}.resize({});", local.identity.name,
                cpp_extents(local.type, "0", local.identity));
    }
  }

  void write_zeros(const Local& local) {
    const bool is_empty = std::ranges::none_of(local.type.extents, &Extent::has_value);
    const std::string arguments =
        is_empty ? "{}" : fmt::format("({})", cpp_extents(local.type, "0", local.identity));
    cpp_.at(local.identity.position)
        .line("{} {}{};", cpp_type(local.type), local.identity.name, arguments);
  }

  void write(const Actions& actions) {
    for (const Action& action : actions) {
      std::visit([this](const auto& part) { write(part); }, action);
    }
  }

  /// In a lambda, `return` leaves the block, and the stores after it are still made.
  void write(const syntax::Code& code) {
    cpp_.open("[&] {{");
    cpp_.code(code);
    cpp_.close("}();");
  }

  void write(const syntax::Stop& stop) { cpp_.at(stop.position).line("p2g_instance.mark_last();"); }

  void write(const Branch& branch) {
    const syntax::Code& condition = branch.condition;
    const bool is_expression = !condition.ends_as_statement || !condition.names.contains("return");
    cpp_.open("if ({}", is_expression ? "" : "[&]() -> bool {");
    cpp_.code(condition);
    if (!is_expression) {
      // A missing `return` is reported at the closing brace.
      cpp_.at(end_of(condition));
    }
    cpp_.close(is_expression ? ") {" : "}()) {");
    cpp_.indent();
    write(branch.then);
    if (!branch.otherwise.empty()) {
      cpp_.close("} else {");
      cpp_.indent();
      write(branch.otherwise);
    }
    cpp_.close("}");
  }

  static Position end_of(const syntax::Code& code) {
    return {code.position.source, code.position.offset + code.text.size()};
  }

  void write(const Store& store) {
    const Target& target = kernel_.targets[store.target];
    const std::string name = target_name(store.target);
    if (fields_[target.access.field].channel) {
      cpp_.at(store.position).line("p2g::append_bytes({}, {});", name, store.value);
      if (store.is_final) {
        write(syntax::Stop{store.position});
      }
    } else if (chooses(target)) {
      cpp_.at(store.position)
          .line("{}.{}({});", name, store.is_final ? "set_final" : "set", value_of(store));
    } else if (name != store.value) {
      cpp_.at(store.position).line("{} = {};", name, value_of(store));
    }
  }

  std::string value_of(const Store& store) const {
    const Access& access = kernel_.targets[store.target].access;
    if (store.converts) {
      return fmt::format("p2g::convert<{}>({})", type_of(access), store.value);
    }
    const bool moves = store.is_last_use && !access.type.extents.empty();
    return moves ? fmt::format("std::move({})", store.value) : store.value;
  }

  const Kernel& kernel_;
  const std::vector<Field>& fields_;
  CppText& cpp_;
};

}  // namespace

void write_body(const Kernel& kernel, const std::vector<Field>& fields, CppText& cpp) {
  BodyWriter(kernel, fields, cpp).run();
}

bool holds_state(const Kernel& kernel) {
  return kernel.finish || !kernel.states.empty() ||
         std::ranges::any_of(kernel.locals, &Local::is_state);
}

bool has_choice(const Target& target, const Field& field) {
  return !field.channel && (!target.is_certain || target.may_be_final);
}

}  // namespace tagflow::compiler
