#pragma once

#include <vector>

#include "compiler/checking/program.hpp"
#include "compiler/checking/scope.hpp"
#include "compiler/reading/syntax.hpp"

namespace tagflow::compiler {

/// Checks the selections of one kernel, and notes in their fields what only uses can tell: how many
/// ages they have, and an input's unit. Throws CompileError.
class AccessChecker {
 public:
  /// `kernel` must have its ages.
  AccessChecker(std::vector<Field>& fields, const Kernel& kernel, const Scope& scope)
      : fields_(fields), kernel_(kernel), scope_(scope) {}

  Access fetch(const syntax::Fetch& written, const Local& local);
  Access store(const syntax::Store& written);

 private:
  Access begin(const syntax::Selection& selection) const;
  std::vector<Term> ages_of(const syntax::Selection& selection) const;
  void add_subscripts(const syntax::Selection& selection, bool has_edge, Access& access) const;
  Subscript subscript_of(const syntax::Subscript& written) const;
  void address_output(const syntax::Selection& selection, Access& access);

  std::vector<Field>& fields_;
  const Kernel& kernel_;
  const Scope& scope_;
};

}  // namespace tagflow::compiler
