#include "compiler/checking/checker.hpp"

#include <algorithm>
#include <utility>

#include "compiler/checking/definitions.hpp"
#include "compiler/checking/kernel_checker.hpp"
#include "compiler/checking/scope.hpp"
#include "compiler/limits.hpp"
#include "compiler/reading/parser.hpp"
#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

template <class Subject, class... Wanted>
concept OneOf = (std::same_as<Subject, Wanted> || ...);

/// Each rank has its own copy of a timer, so all who share one that changes must be on one rank.
void pin_users(Timer& timer, std::vector<Kernel>& kernels) {
  const std::string& name = timer.identity.name;
  timer.is_assigned = std::ranges::any_of(
      kernels, [&name](const Kernel& kernel) { return kernel.assigned.contains(name); });
  for (Kernel& kernel : kernels) {
    if (!timer.is_assigned || !kernel.names.contains(name)) {
      continue;
    }
    kernel.pin = kernel.pin.value_or(Pin{.position = kernel.identity.position});
    if (kernel.pin->rank.value != 0) {
      fail(kernel.pin->position, "this kernel runs on rank 0, since the timer \"{}\" is assigned",
           name);
    }
  }
}

class ProgramChecker {
 public:
  explicit ProgramChecker(const Source& source)
      : declarations_(parse(source)), program_{.source = &source} {}

  /// Fields and kernels may use what is declared after them, and so come later.
  Program run() && {
    add_all<syntax::Code, syntax::Namespace, syntax::Struct, syntax::Enum, syntax::Param,
            syntax::Timer>();
    add_all<syntax::Field, syntax::Channel>();
    add_all<syntax::Kernel>();
    if (program_.kernels.empty()) {
      fail({program_.source, 0}, "the program has no kernel; one starts with \"Name:\"");
    }
    for (Timer& timer : program_.timers) {
      pin_users(timer, program_.kernels);
    }
    warn_of_empty_fields();
    return std::move(program_);
  }

 private:
  template <class... Wanted>
  void add_all() {
    for (const syntax::Declaration& declaration : declarations_) {
      const auto add_if_wanted = [&]<class Subject>(const Subject& subject) {
        if constexpr (OneOf<Subject, Wanted...>) {
          add(subject, Scope(symbols_, declaration.scope));
        }
      };
      std::visit(add_if_wanted, declaration.subject);
    }
  }

  void add(const syntax::Code& code, const Scope& scope) {
    symbols_.add_cpp(code);
    program_.definitions.emplace_back(Preamble{scope.path(), code});
  }

  static void add(const syntax::Namespace& written, const Scope& scope) {
    scope.declare(written.name, {.kind = Symbol::Kind::name_space});
  }

  void add(const OneOf<syntax::Struct, syntax::Enum, syntax::Param> auto& written,
           const Scope& scope) {
    program_.definitions.emplace_back(define(written, scope));
  }

  void add(const syntax::Timer& written, const Scope& scope) {
    program_.timers.push_back({scope.declare(written.name, {.kind = Symbol::Kind::timer})});
  }

  void add(const syntax::Field& written, const Scope& scope) {
    program_.fields.push_back(define(written, scope, program_.fields.size()));
  }

  void add(const syntax::Channel& written, const Scope& scope) {
    if (written.kind == syntax::Channel::Kind::standard_input &&
        std::exchange(has_standard_input_, true)) {
      fail(written.name.position, "a program has one \"stdin\", which any kernel may fetch");
    }
    program_.fields.push_back(define(written, scope, program_.fields.size()));
  }

  void add(const syntax::Kernel& written, const Scope& scope) {
    program_.kernels.push_back(check_kernel(written, scope, program_.fields));
    output_kernels_ += std::ranges::count_if(program_.kernels.back().targets, [this](auto& target) {
      return is_output(program_.fields[target.access.field]);
    });
    const auto input_kernels = std::ranges::count_if(program_.fields, is_input);
    if (std::cmp_greater(std::ssize(program_.kernels) + output_kernels_ + input_kernels,
                         limits::kernels)) {
      fail(written.name.position,
           "this is over the limit of {} kernels, with those that read and write files",
           limits::kernels);
    }
  }

  void warn_of_empty_fields() {
    for (const Field& field : program_.fields) {
      if (field.first_fetch && !field.first_store && !field.channel) {
        program_.warnings.push_back(
            spell_diagnostic(*field.first_fetch, "warning",
                             fmt::format("nothing stores to \"{}\", so this fetch is never met",
                                         field.identity.name)));
      }
    }
  }

  syntax::Declarations declarations_;
  Symbols symbols_;
  Program program_;
  bool has_standard_input_ = false;
  std::ptrdiff_t output_kernels_ = 0;
};

}  // namespace

Program read_program(const Source& source) {
  return ProgramChecker(source).run();
}

}  // namespace tagflow::compiler
