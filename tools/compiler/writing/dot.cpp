#include "compiler/writing/dot.hpp"

#include <fmt/core.h>

#include <array>

#include "compiler/text/characters.hpp"

namespace tagflow::compiler {
namespace {

/// Makes any text stand for itself in a quoted label, where Graphviz also expands `&name;`.
std::string as_label(std::string_view text) {
  std::string label;
  for (const char byte : text) {
    if (byte == '&') {
      label += "&amp;";
    } else if (byte == '"' || byte == '\\') {
      label += {'\\', byte};
    } else {
      label += is_control(byte) ? ' ' : byte;
    }
  }
  return label;
}

std::string kind_of(const Field& field) {
  if (!field.channel) {
    constexpr std::array ageings{"", " age", " age all", " age one"};
    return describe(field.type) + ageings.at(static_cast<std::size_t>(field.ageing));
  }
  if (field.channel->kind == syntax::Channel::Kind::file) {
    return "file " + field.channel->path;
  }
  return field.channel->kind == syntax::Channel::Kind::standard_input ? "stdin" : "stdout";
}

std::string field_node(std::size_t number, const Field& field) {
  return fmt::format("  field{} [shape={}, label=\"{}\\n{}\"];\n", number,
                     field.channel ? "note" : "cylinder", full_name(field.identity),
                     as_label(kind_of(field)));
}

std::string kernel_and_edges(std::size_t number, const Kernel& kernel) {
  std::string text =
      fmt::format("  kernel{} [shape=box, label=\"{}\"];\n", number, full_name(kernel.identity));
  for (const Fetch& fetch : kernel.fetches) {
    text += fmt::format("  field{} -> kernel{} [label=\" {}{}{}\"];\n", fetch.access.field, number,
                        as_label(fetch.access.brackets), fetch.edge.empty() ? "" : " ", fetch.edge);
  }
  for (const Target& target : kernel.targets) {
    text += fmt::format("  kernel{} -> field{} [label=\" {}\", style=\"{}{}\"];\n", number,
                        target.access.field, as_label(target.access.brackets),
                        target.is_certain ? "solid" : "dashed", target.may_be_final ? ",bold" : "");
  }
  return text;
}

}  // namespace

std::string to_dot(const Program& program) {
  std::string text = "digraph tagflow {\n";
  for (std::size_t number = 0; const Field& field : program.fields) {
    text += field_node(number++, field);
  }
  for (std::size_t number = 0; const Kernel& kernel : program.kernels) {
    text += kernel_and_edges(number++, kernel);
  }
  return text + "}\n";
}

}  // namespace tagflow::compiler
