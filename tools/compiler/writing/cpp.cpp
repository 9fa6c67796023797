#include "compiler/writing/cpp.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <filesystem>

#include "compiler/writing/cpp_spelling.hpp"
#include "compiler/writing/cpp_text.hpp"
#include "compiler/writing/kernel_body.hpp"
#include "compiler/writing/wiring.hpp"

namespace tagflow::compiler {
namespace {

std::string initialiser_of(const Param& param) {
  if (!param.value) {
    return "{}";
  }
  const bool is_text = param.type.kind == ElementType::Kind::string;
  return " = " + (is_text ? string_literal(*param.value) : *param.value);
}

std::string flag_name(const Param& param) {
  return boost::replace_all_copy(full_name(param.identity), "::", ".");
}

class UnitWriter {
 public:
  explicit UnitWriter(const Program& program) : program_(program) {}

  std::string run() && {
    write_head();
    for (const Definition& definition : program_.definitions) {
      std::visit([this](const auto& subject) { write(subject); }, definition);
    }
    write_timers();
    write_foreign_elements();
    write_kernels();
    cpp_.enter_namespace("");
    write_wiring(program_, cpp_);
    write_main();
    return std::move(cpp_).text();
  }

 private:
  void write_head() {
    cpp_.line("// Written by `tagflow compile` from {}. Edit that file instead.",
              string_literal(file().filename().string()));
    cpp_.blank();
    cpp_.line("#include <tagflow/kernel_language.hpp>");
    cpp_.blank();
    cpp_.line("namespace p2g = tagflow::detail::p2g;");
    cpp_.enter_namespace(namespace_of(""));
    cpp_.line("using namespace tagflow::kernel_language;");
    cpp_.line("using tagflow::kernel_language::extent;  // Hides std::extent, which is a class.");
    cpp_.enter_namespace("");
    cpp_.line("using namespace {};", program_namespace);
  }

  std::filesystem::path file() const { return program_.source->name(); }

  /// Outside the language's namespaces it is at global scope, where it can include headers.
  void write(const Preamble& preamble) {
    cpp_.enter_namespace(preamble.scope.empty() ? "" : namespace_of(preamble.scope));
    cpp_.code(preamble.code);
  }

  CppText& begin(const Identity& identity) {
    cpp_.enter_namespace(namespace_of(identity.scope));
    return cpp_.at(identity.position);
  }

  void write(const Struct& subject) {
    begin(subject.identity).open("struct {} {{", subject.identity.name);
    for (const auto& [identity, type] : subject.members) {
      std::string brackets;
      for (const Extent& extent : type.extents) {
        brackets += fmt::format("[{}]", extent.value_or(Number()).cpp);
      }
      cpp_.at(identity.position).line("{} {}{}{{}};", type.element.cpp, identity.name, brackets);
    }
    cpp_.close("};");
    cpp_.at(subject.identity.position)
        .line(R"(static_assert(p2g::Element<{}>, "a struct holds at most 256 KiB");)",
              subject.identity.name);
  }

  void write(const Enum& subject) {
    const std::string& name = subject.identity.name;
    begin(subject.identity).open("enum {}: std::int32_t {{", name.empty() ? "" : name + " ");
    for (const auto& [identity, value] : subject.constants) {
      cpp_.line("{} = {},", identity.name, value);
    }
    cpp_.close("};");
  }

  void write(const Param& param) {
    const std::string storage = own_name("param", param.identity);
    begin(param.identity).line("{} {}{};", param.type.cpp, storage, initialiser_of(param));
    cpp_.line("const {}& {} = {};", param.type.cpp, param.identity.name, storage);
  }

  /// They come after all preambles, and are const unless they are seen to be assigned. So no kernel
  /// can change one without being pinned.
  void write_timers() {
    if (!program_.timers.empty()) {
      cpp_.enter_namespace(namespace_of(""));
      cpp_.line("using namespace std::chrono_literals;");
      cpp_.line("using p2g::now;");
    }
    for (const Timer& timer : program_.timers) {
      begin(timer.identity)
          .line("{}p2g::Timer {}{{}};", timer.is_assigned ? "" : "const ", timer.identity.name);
    }
  }

  void write_foreign_elements() {
    for (const Field& field : program_.fields) {
      const ElementType& element = field.type.element;
      if (element.kind == ElementType::Kind::foreign && !element.name.empty()) {
        const std::string alias = own_name("element", field.identity);
        begin(field.identity).line("using {} = {};", alias, element.cpp);
        cpp_.at(field.identity.position)
            .line(R"(static_assert(p2g::Element<{}>, "{}");)", alias,
                  "a field holds numbers, or plain structs of at most 256 KiB");
      }
    }
  }

  void write_kernels() {
    cpp_.blank();
    cpp_.line("// A condition that ends without returning would be undefined.");
    cpp_.line("#pragma GCC diagnostic error \"-Wreturn-type\"");
    for (const Kernel& kernel : program_.kernels) {
      cpp_.enter_namespace(namespace_of(kernel.identity.scope));
      write_body(kernel, program_.fields, cpp_);
    }
  }

  void write_main() {
    cpp_.blank();
    cpp_.open("int main(int argc, char** argv) {{");
    cpp_.open("const std::vector<p2g::Flag> p2g_flags{{");
    for (const Definition& definition : program_.definitions) {
      if (const auto* param = std::get_if<Param>(&definition)) {
        cpp_.line("{{\"{}\", &{}, {}{}}},", flag_name(*param),
                  qualified_own_name("param", param->identity), string_literal(param->help),
                  param->value ? "" : ", p2g::Need::required");
      }
    }
    cpp_.close("};");
    cpp_.line("return p2g::run_program(argc, argv, {}, p2g_flags, p2g_declare);",
              string_literal(file().stem().string()));
    cpp_.close("}");
  }

  const Program& program_;
  CppText cpp_;
};

}  // namespace

std::string to_cpp(const Program& program) {
  return UnitWriter(program).run();
}

}  // namespace tagflow::compiler
