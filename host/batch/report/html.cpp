#include "batch/report/html.h"

#include "io/without_folders.h"

namespace shadecast {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; --line: #8884; --dim: #888; --bad: #d0453a; --note: #b57d14; }
body { margin: 0; display: flex; font: 14px/1.4 system-ui, sans-serif; }
aside { flex: 0 0 17em; padding: 0 1em 1em; border-right: 1px solid var(--line); min-height: 100vh; }
main { flex: 1; padding: 0 1em 1em; min-width: 0; }
h1, h2, aside a, figcaption { overflow-wrap: anywhere; }
h1, h2 { font-size: 1.25em; }
h3 { font-size: 1em; margin: 1.2em 0 .3em; color: var(--dim); }
a { color: inherit; }
aside a { display: flex; justify-content: space-between; gap: 1em; padding: .2em .5em; text-decoration: none; }
aside a b { flex: none; }
nav { margin: 1em 0; }
nav a { padding: .2em .6em; }
[aria-current], aside a:hover { background: var(--line); border-radius: 4px; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, 192px); gap: 1em; }
figure { margin: 0; }
figure img, .none { display: block; width: 192px; height: 192px; object-fit: contain; border-radius: 4px; background: #b8bec6; }
.none { display: grid; place-items: center; background: var(--line); color: var(--bad); }
figcaption p { margin: .15em 0; font-size: .86em; color: var(--dim); }
figcaption .bad { color: var(--bad); }
figcaption .repair { color: var(--note); }
@media (max-width: 40em) { body { display: block; } aside { min-height: 0; border: 0; } }
)";

constexpr std::size_t max_repairs_shown = 4, longest_detail = 400;

std::string percent_encoded(std::string_view path) {
  std::string url;
  for (const unsigned char c : path) {
    const bool plain =
        c < 128 && (std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-');
    url += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return url;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t i = 0; i < group.size(); ++i) bits |= (group[i] & 0xffU) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i)
      text += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

std::string paragraph(std::string_view kind, std::string_view text) {
  return fmt::format("<p class=\"{}\">{}</p>", kind,
                     html_text(fmt::format("{:.{}}", text, longest_detail)));
}

std::string notes_on(const Entry& entry) {
  const Record& record = *entry.record;
  std::string counts;
  if (record.triangles > 0) counts += fmt::format("{} triangles, ", record.triangles);
  if (record.spheres > 0) counts += fmt::format("{} spheres, ", record.spheres);
  std::string notes = paragraph("counts", fmt::format("{}{} views", counts, record.views));
  if (entry.blank_views > 0) {
    notes += paragraph("bad", fmt::format("{} of {} views blank", entry.blank_views, record.views));
  }
  for (std::size_t i = 0; i < std::min(record.repairs.size(), max_repairs_shown); ++i) {
    const auto& [kind, detail] = record.repairs[i];
    notes += paragraph("repair", fmt::format("{}: {}", kind, without_folders(detail)));
  }
  if (record.repairs.size() > max_repairs_shown) {
    notes +=
        paragraph("repair", fmt::format("and {} more", record.repairs.size() - max_repairs_shown));
  }
  return notes;
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string html;
  for (const char c : text) {
    const bool special = c == '<' || c == '>' || c == '&' || c == '"' || c == '\'' || c == '\0';
    html += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return html;
}

std::string card_html(const Entry& entry) {
  std::string picture, notes;
  if (entry.state == Entry::State::finished) {
    picture =
        fmt::format(R"(<a href="{}"><img alt="{}" src="data:image/jpeg;base64,{}"></a>)",
                    percent_encoded(entry.link), html_text(entry.name), base64(entry.thumbnail));
    notes = notes_on(entry);
  } else {
    picture = fmt::format("<div class=\"none\">{}</div>",
                          entry.state == Entry::State::failed ? "failed" : "unfinished");
    notes = paragraph("bad", entry.cause);
  }
  return fmt::format("<figure>{}<figcaption><b>{}</b>{}</figcaption></figure>\n", picture,
                     html_text(entry.name), notes);
}

std::string page_html(std::string_view title, std::string_view to_top, std::string_view navigation,
                      std::string_view main) {
  return fmt::format(
      "{0}<meta name=\"viewport\" content=\"width=device-width\">\n<base href=\"{1}\">\n"
      "<title>{2}</title>\n<style>{3}</style>\n<aside>\n<h1>{2}</h1>\n{4}</aside>\n"
      "<main>\n{5}</main>\n</html>\n",
      page_start, to_top, html_text(title), style, navigation, main);
}

}  // namespace shadecast
