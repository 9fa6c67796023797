#include "compiler/writing/wiring.hpp"

#include <algorithm>

#include "compiler/checking/instances.hpp"
#include "compiler/writing/cpp_spelling.hpp"
#include "compiler/writing/kernel_body.hpp"

namespace tagflow::compiler {
namespace {

std::string options_of(const Field& field) {
  std::vector<std::string> options;
  if (std::ranges::any_of(field.type.extents, &Extent::has_value)) {
    options.push_back(
        fmt::format(".extents = {{{}}}", cpp_extents(field.type, "p2g::growing", field.identity)));
  }
  options.push_back(fmt::format(".ages = {}", field.ages));
  if (field.ageing == syntax::Ageing::all || field.ageing == syntax::Ageing::one) {
    options.push_back(fmt::format(".ending = p2g::Ending::{}",
                                  field.ageing == syntax::Ageing::all ? "all" : "one"));
  }
  return fmt::format("{{{}}}", comma_separated(options));
}

std::string path_of(const Channel& channel) {
  if (channel.kind != syntax::Channel::Kind::file) {
    return "p2g::standard_stream";
  }
  return channel.path_is_param ? fmt::format("{}::{}", program_namespace, channel.path)
                               : string_literal(channel.path);
}

std::string making_of(const Field& field) {
  const std::string name = string_literal(full_name(field.identity));
  const std::string shape = fmt::format("<{}, {}>", element_of(field), field.type.extents.size());
  if (field.channel && is_output(field)) {
    return fmt::format("p2g_channels.output({}, {})", name, path_of(*field.channel));
  }
  if (field.channel) {
    return fmt::format("p2g_channels.input{}({}, {}, {})", shape, name, path_of(*field.channel),
                       options_of(field));
  }
  if (field.type.is_set) {
    return fmt::format("p2g_fields.set<{}>({}, {})", element_of(field), name, options_of(field));
  }
  return fmt::format("p2g_fields.field{}({}, {})", shape, name, options_of(field));
}

class WiringWriter {
 public:
  WiringWriter(const Program& program, CppText& cpp) : program_(program), cpp_(cpp) {}

  void run() {
    cpp_.open("static void p2g_declare(p2g::FieldProgram& p2g_fields) {{");
    if (std::ranges::any_of(program_.fields,
                            [](auto& field) { return field.channel.has_value(); })) {
      cpp_.line("p2g::Channels p2g_channels(p2g_fields);");
    }
    for (std::size_t number = 0; number < program_.fields.size(); ++number) {
      const Field& field = program_.fields[number];
      if (field.first_fetch || field.first_store) {
        cpp_.at(field.identity.position)
            .line("const auto {} = {};", handle_of(number), making_of(field));
      }
    }
    for (const Kernel& kernel : program_.kernels) {
      cpp_.blank();
      cpp_.open("{{");
      write_variables(kernel);
      write_kernel(kernel);
      cpp_.close("}");
    }
    cpp_.close("}");
  }

 private:
  /// Fields of several namespaces meet here, and so those have their number in their name.
  std::string handle_of(std::size_t number) const {
    const Identity& field = program_.fields[number].identity;
    return own_name(field.scope.empty() ? "field" : fmt::format("field{}", number + 1), field);
  }

  void write_variables(const Kernel& kernel) {
    for (std::size_t level = 0; const syntax::Name& age : kernel.ages) {
      cpp_.line("constexpr p2g::AgeVariable {}{{{}}};", age.text, level++);
    }
    for (std::size_t number = 0; const Index& index : kernel.indices) {
      cpp_.line("constexpr p2g::IndexVariable {}{{{}}};", index.name.text, number++);
    }
  }

  void write_kernel(const Kernel& kernel) {
    cpp_.at(kernel.identity.position).open("p2g_fields.kernel(\"{}\")", full_name(kernel.identity));
    cpp_.indent();
    write_instances(kernel);
    for (const Fetch& fetch : kernel.fetches) {
      const Access& access = fetch.access;
      cpp_.at(access.position)
          .line(".fetch({}{}{})", handle_of(access.field), cpp_brackets(access),
                fetch.edge.empty() ? "" : ", p2g::Edge::" + fetch.edge);
    }
    for (const Target& target : kernel.targets) {
      write_target(target, kernel);
    }
    const std::string body = qualified_own_name("kernel", kernel.identity);
    cpp_.line(".body({});", holds_state(kernel) ? fmt::format("p2g::with_state({})", body) : body);
    cpp_.outdent();
    cpp_.outdent();
  }

  void write_instances(const Kernel& kernel) {
    if (is_source(kernel)) {
      cpp_.line(".aged({})", kernel.ages.back().text);
    }
    for (const Index& index : kernel.indices) {
      if (index.step) {
        cpp_.line(".step({}, {})", index.name.text, index.step->cpp);
      }
    }
    if (kernel.pin) {
      const Number& rank = kernel.pin->rank;
      cpp_.line(".on_rank({})", rank.value ? rank.cpp : fmt::format("p2g::rank({})", rank.cpp));
    }
  }

  void write_target(const Target& target, const Kernel& kernel) {
    const Access& access = target.access;
    const Field& field = program_.fields[access.field];
    std::string handle = handle_of(access.field);
    if (field.channel) {
      handle +=
          fmt::format(".bytes_of(\"{}\", {})", full_name(kernel.identity), access.ages.size());
    }
    const std::string_view with_choice = target.is_certain ? "store_final_if" : "store_if";
    cpp_.at(access.position)
        .line(".{}({}{})", has_choice(target, field) ? with_choice : "store", handle,
              cpp_brackets(access));
  }

  const Program& program_;
  CppText& cpp_;
};

}  // namespace

void write_wiring(const Program& program, CppText& cpp) {
  WiringWriter(program, cpp).run();
}

}  // namespace tagflow::compiler
