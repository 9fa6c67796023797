#include "compiler/checking/symbols.hpp"

#include <algorithm>
#include <array>

#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

/// C++'s keywords, and the namespaces that generated code names.
constexpr std::string_view reserved_words =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class compl concept const consteval constexpr constinit const_cast continue co_await"
    " co_return co_yield decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename union unsigned using virtual void"
    " volatile wchar_t while xor xor_eq p2g std tagflow this_firing ";

std::string_view a_or_an(Symbol::Kind kind) {
  constexpr std::array phrases{"a field", "a kernel", "a namespace", "a type",   "a constant",
                               "a param", "a timer",  "an age",      "an index", "a local"};
  return phrases.at(static_cast<std::size_t>(kind));
}

bool is_among(const Symbol& symbol, SymbolKinds kinds) {
  return std::ranges::count(kinds, symbol.kind) > 0;
}

bool is_a_kernels(const Symbol& symbol) {
  return is_among(symbol, {Symbol::Kind::age, Symbol::Kind::index, Symbol::Kind::local});
}

/// `outer::` for `outer::inner::` and for `outer::name`.
std::string_view scope_around(std::string_view name) {
  name.remove_suffix(name.ends_with("::") ? 2 : 0);
  return name.substr(0, name.rfind(':') + 1);
}

}  // namespace

void check_cpp_name(const syntax::Name& name) {
  if (name.text.starts_with("p2g_") ||
      reserved_words.find(' ' + name.text + ' ') != std::string_view::npos) {
    fail(name.position, "\"{}\" is reserved in C++ blocks; choose another name", name.text);
  }
}

void Symbols::declare(const std::string& scope, const syntax::Name& name, Symbol symbol) {
  // C++ blocks see all the others.
  if (!is_among(symbol, {Symbol::Kind::field, Symbol::Kind::kernel})) {
    check_cpp_name(name);
  }
  symbol.full_name = scope + name.text;
  symbol.position = name.position;
  const auto [entry, is_new] = by_full_name_.emplace(symbol.full_name, symbol);
  const Symbol& other = entry->second;
  const bool reopens = symbol.kind == Symbol::Kind::name_space && other.kind == symbol.kind;
  if (!is_new && !reopens) {
    // Kinds are declared one after another, and not in the order of the text.
    const bool is_later = other.position.offset < symbol.position.offset;
    const Symbol& first = is_later ? other : symbol;
    fail((is_later ? symbol : other).position, "\"{}\" is already {}, declared on line {}",
         name.text, a_or_an(first.kind), first.position.line());
  }
}

template <class Predicate>
const Symbol* Symbols::find_if(std::string_view scope, std::string_view name,
                               Predicate fits) const {
  if (name.starts_with("::")) {
    return find_if("", name.substr(2), fits);
  }
  const auto entry = by_full_name_.find(std::string(scope).append(name));
  // A kernel's names are its own, and are not reached as `Kernel::name`.
  const bool is_qualified = name.find(':') != std::string_view::npos;
  if (entry != by_full_name_.end() && fits(entry->second) &&
      !(is_qualified && is_a_kernels(entry->second))) {
    return &entry->second;
  }
  return scope.empty() ? nullptr : find_if(scope_around(scope), name, fits);
}

const Symbol* Symbols::find(std::string_view scope, std::string_view name,
                            SymbolKinds kinds) const {
  return find_if(scope, name, [kinds](const Symbol& symbol) { return is_among(symbol, kinds); });
}

const Symbol& Symbols::require(std::string_view scope, const syntax::Name& name, SymbolKinds kinds,
                               std::string_view what) const {
  if (const Symbol* symbol = find(scope, name.text, kinds)) {
    return *symbol;
  }
  const std::string hint = hint_for(scope, name.text, kinds);
  if (const Symbol* other = find_if(scope, name.text, [](const Symbol&) { return true; })) {
    fail(name.position, "\"{}\" is {}, and no {}{}", name.text, a_or_an(other->kind), what, hint);
  }
  fail(name.position, "there is no {} named \"{}\"{}", what, name.text, hint);
}

std::string Symbols::hint_for(std::string_view scope, std::string_view name,
                              SymbolKinds kinds) const {
  const Words candidates = names_from(scope, kinds);
  const std::string ending = fmt::format("::{}", name);
  for (const std::string_view candidate : candidates) {
    if (candidate.ends_with(ending)) {
      return fmt::format("; did you mean \"{}\"?", candidate);
    }
  }
  return suggestion(name, candidates);
}

Words Symbols::names_from(std::string_view scope, SymbolKinds kinds) const {
  Words names;
  for (const auto& [full_name, symbol] : by_full_name_) {
    const std::string_view home = scope_around(full_name);
    const bool is_visible = scope.starts_with(home);
    if (is_among(symbol, kinds) && (is_visible || !is_a_kernels(symbol))) {
      names.push_back(std::string_view(full_name).substr(is_visible ? home.size() : 0));
    }
  }
  return names;
}

void Symbols::add_cpp(const syntax::Code& code) {
  cpp_names_.insert(code.names.begin(), code.names.end());
}

}  // namespace tagflow::compiler
