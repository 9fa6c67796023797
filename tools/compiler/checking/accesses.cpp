#include "compiler/checking/accesses.hpp"

#include <algorithm>

#include "compiler/limits.hpp"
#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

bool is_channel(const Field& field, syntax::Channel::Kind kind) {
  return field.channel && field.channel->kind == kind;
}

/// The first use of a field with ages says whether they are nested.
void settle_ages(Field& field, const Access& access) {
  const std::string& name = field.identity.name;
  const std::size_t given = access.ages.size();
  if (!field.channel && field.ages == 0 && given > 0) {
    fail(access.position, R"("{}" has no ages; add "age" to its declaration on line {})", name,
         field.identity.position.line());
  }
  if (!field.channel && field.ages > 0 && given == 0) {
    fail(access.position, R"~("{0}" needs an age, as in "{0}(a)" or "{0}(0)")~", name);
  }
  const std::optional<Position> earlier = field.first_fetch ? field.first_fetch : field.first_store;
  if (earlier && given != field.ages) {
    fail(access.position, "\"{}\" has {} on line {}, and {} here", name, counted(field.ages, "age"),
         earlier->line(), counted(given, "age"));
  }
  field.ages = given;
}

/// What an input gives at each age, or once: a line, a record, or all that there is.
ValueType unit_for(const Local& local, const syntax::Selection& selection) {
  const bool is_text = local.type.element.kind == ElementType::Kind::string;
  ValueType unit{is_text ? byte_type() : local.type.element, local.type.extents};
  if (is_text || !selection.subscripts.empty()) {
    unit.extents = {std::nullopt};
  }
  const bool grows = std::ranges::count(unit.extents, Extent()) > 0;
  if (grows && unit.extents.size() > 1) {
    fail(selection.field.position, "a record of several dimensions needs fixed extents");
  }
  if (grows && !selection.ages.empty() && unit.element.bits != 8) {
    fail(selection.field.position,
         "only bytes can be read by the line; give \"{}\" a fixed extent to read records",
         local.identity.name);
  }
  return unit;
}

void settle_input(Field& field, const Local& local, const syntax::Selection& selection) {
  const Position position = selection.field.position;
  if (field.first_store || is_channel(field, syntax::Channel::Kind::standard_output)) {
    fail(position, "\"{}\" is an output, and cannot be fetched", field.identity.name);
  }
  if (selection.ages.size() > 1) {
    fail(position, "an input has at most one age");
  }
  const ValueType unit = unit_for(local, selection);
  const bool agrees =
      unit.element.name == field.type.element.name && unit.extents == field.type.extents;
  if (field.first_fetch && !agrees) {
    fail(position, "\"{}\" is read as {} on line {}, and as {} here", field.identity.name,
         describe(field.type), field.first_fetch->line(), describe(unit));
  }
  field.type = unit;
}

void check_inside(const Subscript& subscript, const Extent& extent, Position position) {
  const std::optional<std::int64_t> first = subscript.first.offset.value;
  if (!subscript.first.variable.empty() || !first) {
    return;
  }
  const std::int64_t last = *first + subscript.width.value_or(known(1)).value.value_or(1) - 1;
  if (*first < 0 || (extent && extent->value && last >= *extent->value)) {
    fail(position, "index {} is outside the field", *first < 0 ? *first : last);
  }
}

}  // namespace

Access AccessChecker::fetch(const syntax::Fetch& written, const Local& local) {
  Access access = begin(written.selection);
  Field& field = fields_[access.field];
  if (field.channel) {
    settle_input(field, local, written.selection);
  }
  settle_ages(field, access);
  if (written.edge && written.selection.subscripts.empty()) {
    fail(written.edge->position, "an edge rule needs an index");
  }
  add_subscripts(written.selection, written.edge.has_value(), access);
  field.first_fetch = field.first_fetch.value_or(access.position);
  return access;
}

Access AccessChecker::store(const syntax::Store& written) {
  const syntax::Selection& selection = written.selection;
  Access access = begin(selection);
  Field& field = fields_[access.field];
  if (field.channel) {
    address_output(selection, access);
  } else {
    settle_ages(field, access);
  }
  if (written.is_union && !field.type.is_set) {
    fail(written.position, R"("{}" is no set; use "store")", field.identity.name);
  }
  if (field.type.is_set && !selection.subscripts.empty()) {
    fail(selection.subscripts.front().first.position, "a store to {} has no index",
         field.channel ? "an output" : "a set");
  }
  add_subscripts(selection, false, access);
  field.first_store = field.first_store.value_or(access.position);
  return access;
}

Access AccessChecker::begin(const syntax::Selection& selection) const {
  const Symbol& field = scope_.require(selection.field, Symbol::Kind::field, "field");
  return {.field = static_cast<std::size_t>(field.number),
          .ages = ages_of(selection),
          .position = selection.field.position,
          .brackets = selection.brackets};
}

std::vector<Term> AccessChecker::ages_of(const syntax::Selection& selection) const {
  std::vector<Term> ages;
  for (const syntax::Expression& expression : selection.ages) {
    const std::size_t level = ages.size();
    if (level == limits::ages) {
      fail(expression.position, "this is over the limit of {} ages", limits::ages);
    }
    const Term& age = ages.emplace_back(scope_.term(expression, Symbol::Kind::age));
    if (age.variable.empty()) {
      check_range(age.offset, 0, "a fixed age", expression.position);
    } else if (age.factor.value != 1) {
      fail(expression.position, "an age can only have an offset, as in \"{} + 1\"", age.variable);
    } else if (level >= kernel_.ages.size() || kernel_.ages[level].text != age.variable) {
      fail(expression.position, "\"{}\" is the kernel's {} age, and cannot be a field's {} one",
           age.variable, level == 0 ? "inner" : "outer", level == 0 ? "outer" : "inner");
    }
  }
  return ages;
}

void AccessChecker::add_subscripts(const syntax::Selection& selection, bool has_edge,
                                   Access& access) const {
  const Field& field = fields_[access.field];
  const std::vector<Extent>& extents = field.type.extents;
  access.type = {.element = field.type.element,
                 .is_set = field.type.is_set && selection.subscripts.empty()};
  auto extent = extents.begin();
  for (const syntax::Subscript& written : selection.subscripts) {
    if (extent == extents.end()) {
      fail(written.first.position, "\"{}\" has {}, so this index is one too many",
           field.identity.name, counted(extents.size(), "dimension"));
    }
    const Subscript& subscript = access.subscripts.emplace_back(subscript_of(written));
    if (!has_edge) {
      check_inside(subscript, *extent, written.first.position);
    }
    if (subscript.width) {
      access.type.extents.push_back(subscript.width);
    }
    ++extent;
  }
  access.type.extents.insert(access.type.extents.end(), extent, extents.end());
}

Subscript AccessChecker::subscript_of(const syntax::Subscript& written) const {
  const Term first = scope_.term(written.first, Symbol::Kind::index);
  if (!written.last) {
    return {first};
  }
  const Position position = written.last->position;
  const Term last = scope_.term(*written.last, Symbol::Kind::index);
  if (first.variable != last.variable || first.factor != last.factor) {
    fail(position, "the ends of a range may differ only in their offsets, as in [x-1:x+1]");
  }
  const Number span = calculate(last.offset, '-', first.offset, position);
  const Number width = calculate(span, '+', known(1), position);
  check_range(width, 1, "the width of a range", position);
  return {first, width};
}

/// Each kernel adds to a set of bytes of its own, at its own ages.
void AccessChecker::address_output(const syntax::Selection& selection, Access& access) {
  Field& field = fields_[access.field];
  if (field.first_fetch || is_channel(field, syntax::Channel::Kind::standard_input)) {
    fail(access.position, "\"{}\" is an input, and cannot be stored to", field.identity.name);
  }
  std::vector<Term> own_ages;
  std::ranges::transform(kernel_.ages, std::back_inserter(own_ages), [](const syntax::Name& age) {
    return Term{.variable = age.text, .factor = known(1)};
  });
  if (!access.ages.empty() && access.ages != own_ages) {
    fail(selection.ages.front().position, "an output is written at its kernel's own age");
  }
  access.ages = own_ages;
  field.type = {.element = byte_type(), .extents = {std::nullopt}, .is_set = true};
}

}  // namespace tagflow::compiler
