#include <fmt/core.h>
#include <cereal/external/base64.hpp>
#include <tagflow/graph/error.hpp>

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "trace/view/layout.hpp"
#include "trace/view/markup.hpp"
#include "trace/view/page_facts.hpp"
#include "trace/view/page_tables.hpp"
#include "trace/view/view.hpp"

namespace tagflow::trace {
namespace {

struct PageSource {
  std::string_view name;
  std::string_view text;
};

/// The files in page/ whose names end in `suffix`.
std::vector<PageSource> page_sources(std::string_view suffix) {
  std::vector<PageSource> sources{
#include "page_sources.inc"
  };
  std::erase_if(sources, [&](const PageSource& source) { return !source.name.ends_with(suffix); });
  return sources;
}

/// Writes `html` up to `marker`, and returns what follows that.
std::string_view write_up_to(std::string_view marker, std::string_view html, std::ostream& page) {
  const std::size_t place = html.find(marker);
  page << html.substr(0, place);
  return html.substr(place + marker.size());
}

void write_styles(std::ostream& page) {
  for (const PageSource& source : page_sources(".css")) {
    page << "<style>\n" << source.text << "</style>\n";
  }
}

// An import map gives each module a name and an address that holds its text. So the browser links
// them, and the build needs no bundler.
void write_modules(std::ostream& page) {
  Json imports = Json::object();
  for (const PageSource& source : page_sources(".js")) {
    const std::string text = fmt::format("{}//# sourceURL={}\n", source.text, source.name);
    const auto* bytes = reinterpret_cast<const unsigned char*>(text.data());
    imports[fmt::format("viewer/{}", source.name)] =
        "data:text/javascript;base64," + cereal::base64::encode(bytes, text.size());
  }
  page << R"(<script type="importmap">)" << script_text({{"imports", imports}}) << "</script>\n";
}

}  // namespace

void require_fit_on_page(const TracedRun& run) {
  const std::size_t count = run.firings.size() + run.device_commands.size();
  if (count > most_firings_on_page) {
    throw Error(fmt::format(
        "the run has {} firings{}, and a page holds at most {}; choose some ages with --ages A:B, "
        "or write an .svg still of them all",
        count, run.device_commands.empty() ? "" : " and device commands", most_firings_on_page));
  }
}

void write_page(const TracedRun& run, const Summary& summary, std::ostream& page) {
  require_fit_on_page(run);
  const Json facts = page_facts(run, summary, lay_out(run));

  std::string_view html = page_sources("index.html").front().text;
  html = write_up_to("<!-- styles and modules -->", html, page);
  write_styles(page);
  write_modules(page);
  html = write_up_to("<!-- run -->", html, page);
  page << R"(<script type="application/json" id="facts">)" << script_text(facts) << "</script>\n";
  write_page_tables(run, summary, page);
  page << html;
}

}  // namespace tagflow::trace
