#include "batch/report/report.h"

#include <tbb/parallel_for.h>

#include <set>

#include "batch/inputs/folder_walk.h"
#include "batch/report/gallery.h"
#include "batch/report/table.h"
#include "batch/run/progress.h"
#include "batch/store/folder.h"
#include "batch/store/unread_list.h"
#include "io/json.h"

namespace shadecast {
namespace {

namespace fs = std::filesystem;
using Group = Filter::Group;

constexpr std::size_t assets_inspected_together = 256;
/// Causes can quote a file's own words, so there may be as many as there are failures.
constexpr std::size_t max_causes = 40;

/// A file server's snapshots, and the like, hold copies below a hidden folder.
bool is_backup(const Entry& entry) {
  const bool hidden = ('/' + entry.name).find("/.") != std::string::npos;
  return hidden && entry.record && ('/' + entry.record->name).find("/.") == std::string::npos;
}

class Survey {
 public:
  Survey(const Path& folder, const std::optional<Path>& table)
      : folder_(folder), walk_(folder), gallery_(folder), table_(table) {}

  Report run() {
    read_logs();
    std::vector<StoredAsset> assets;
    while (const auto file = walk_.next()) {
      const std::string_view name = std::string_view(file->name).substr(file->name.rfind('/') + 1);
      if (file->error != 0) {
        throw Error("{}: cannot read: {}", (folder_ / file->name).string(),
                    std::generic_category().message(file->error));
      }
      if (name == unfinished_name) add_unfinished(Path(file->name).parent_path());
      if (const auto asset = StoredAsset::of_file(file->name)) assets.push_back(*asset);
      if (assets.size() == assets_inspected_together) add_assets(std::exchange(assets, {}));
    }
    add_assets(assets);
    add_failures();
    add_unsupported();
    if (report_.finished + report_.failed + report_.unfinished + report_.unsupported.size() == 0) {
      throw Error("{}: there is no batch here; name the folder that batch wrote to",
                  folder_.string());
    }
    report_.option_sets = options_.size();
    report_.page = gallery_.write();
    if (table_) table_->write();
    return report_;
  }

 private:
  struct Logged {
    Failure failure;
    fs::file_time_type when;
  };

  /// Runs with other shard counts leave their logs too, so the newest entry for a source wins.
  void read_logs() {
    for (const Path& log : failure_logs_in(folder_)) {
      for (const Failure& failure : read_failures(log)) {
        const Logged logged{failure, last_write_time(log)};
        Logged& known =
            failures_[json_line(failure.asset)].try_emplace(failure.source, logged).first->second;
        if (known.when < logged.when) known = logged;
      }
    }
  }

  /// Forgets the failures that finished work has overtaken. Returns whether this work is itself
  /// older than a failure to replace it.
  bool is_superseded(const std::string& name, const Path& record) {
    const auto logged = failures_.find(json_line(name));
    if (logged == failures_.end()) return false;
    const auto is_own = [](const auto& entry) {
      return entry.second.failure.kind != failure_kind::duplicate;
    };
    const fs::file_time_type finished = last_write_time(record);
    std::erase_if(logged->second,
                  [&](const auto& entry) { return is_own(entry) && entry.second.when < finished; });
    return std::ranges::any_of(logged->second, is_own);
  }

  void add_assets(const std::vector<StoredAsset>& assets) {
    std::vector<std::optional<Entry>> entries(assets.size());
    tbb::parallel_for(std::size_t{0}, assets.size(), [&](std::size_t i) {
      entries[i] = inspect_asset(folder_, assets[i], table_.has_value());
    });
    for (std::size_t i = 0; i < assets.size(); ++i) {
      Path record = assets[i].below(folder_);
      if (assets[i].layout == Layout::folder) record /= record_name;
      if (!entries[i] || is_backup(*entries[i]) || is_superseded(entries[i]->name, record))
        continue;
      entries[i]->state == Entry::State::finished ? add_finished(*entries[i])
                                                  : add_failed(*entries[i]);
    }
  }

  void list(const Entry& entry, std::span<const Filter> filters) {
    gallery_.add(entry, filters);
    if (table_) table_->add(entry);
  }

  void add_finished(const Entry& entry) {
    const Record& record = *entry.record;
    ++report_.finished;
    report_.views += record.views;
    for (const StoredFile& file : record.files) report_.bytes += file.bytes;
    options_.insert(record.options_ids[0]);
    std::vector<Filter> filters;
    if (record.revision != drawing_revision) {
      ++report_.other_revision;
      filters.push_back({Group::assets, "From another release"});
    }
    if (entry.blank_views > 0) {
      const bool all = entry.blank_views == record.views;
      ++(all ? report_.blank : report_.partly_blank);
      filters.push_back({Group::assets, all ? "Blank" : "Some views blank"});
    }
    std::set<std::string> kinds;
    for (const Repair& repair : record.repairs) {
      if (!kinds.insert(repair.kind).second) continue;
      ++report_.repairs[repair.kind];
      filters.push_back({Group::repairs, repair.kind});
    }
    list(entry, filters);
  }

  void add_unfinished(const std::string& name) {
    if (failures_.contains(json_line(name)) || exists(folder_ / name / record_name)) return;
    ++report_.unfinished;
    const Filter filter{Group::assets, "Unfinished"};
    list({.state = Entry::State::unfinished,
          .name = name,
          .cause = "being rendered, or its run was stopped"},
         {&filter, 1});
  }

  void add_unsupported() {
    const Filter filter{Group::assets, "Unsupported format"};
    for (const std::string& name : read_unread_lists(folder_)) {
      report_.unsupported.push_back(name);
      list({.state = Entry::State::failed,
            .name = name,
            .cause = "this 3D format is not supported; convert it to glTF"},
           {&filter, 1});
    }
  }

  void add_failed(const Entry& entry) {
    ++report_.failed;
    ++report_.failures[entry.gist];
    const Filter filters[] = {{Group::assets, "Failed"}, {Group::failures, entry.gist}};
    list(entry, filters);
  }

  void add_failures() {
    std::map<std::string, std::vector<Entry>> by_gist;
    for (const auto& [name, sources] : failures_) {
      for (const auto& [source, logged] : sources) {
        Entry entry = entry_of(logged.failure);
        by_gist[entry.gist].push_back(entry);
      }
    }
    std::vector<std::vector<Entry>*> causes;
    causes.reserve(by_gist.size());
    for (auto& [gist, entries] : by_gist) causes.push_back(&entries);
    std::ranges::stable_sort(causes, std::greater(),
                             [](const auto* entries) { return entries->size(); });
    for (std::size_t rank = 0; rank < causes.size(); ++rank) {
      for (Entry& entry : *causes[rank]) {
        if (rank >= max_causes) entry.gist = "other causes";
        add_failed(entry);
      }
    }
  }

  Path folder_;
  FolderWalk walk_;
  Gallery gallery_;
  std::optional<AssetTable> table_;
  Report report_;
  std::set<std::string> options_;
  /// By the asset's name as JSON spells it, and then by source.
  std::map<std::string, std::map<std::string, Logged>> failures_;
};

/// The most frequent first.
std::string table(std::string_view title, const std::map<std::string, std::size_t>& counts) {
  std::multimap<std::size_t, std::string_view, std::greater<>> rows;
  for (const auto& [label, count] : counts) rows.emplace(count, label);
  std::string text = rows.empty() ? "" : fmt::format("\n{}\n", title);
  for (const auto& [count, label] : rows)
    text += fmt::format("{:>9}  {}\n", count, one_line(label));
  return text;
}

}  // namespace

std::string Report::text() const {
  std::string text = fmt::format("{:>9}  finished ({} views, {:.1f} MB)\n{:>9}  failed\n", finished,
                                 views, bytes / 1e6, failed);
  const auto add = [&](std::size_t count, std::string_view label) {
    if (count > 0) text += fmt::format("{:>9}  {}\n", count, label);
  };
  add(unfinished, "unfinished");
  add(other_revision, "from a release that draws differently");
  add(blank, "blank in every view");
  add(partly_blank, "blank in some views");
  add(option_sets > 1 ? option_sets : 0, "different sets of options; asset.json has each asset's");
  add(unsupported.size(), "not read, as their format is not supported:");
  constexpr std::size_t max_named = 20;
  for (std::size_t i = 0; i < std::min(unsupported.size(), max_named); ++i)
    text += fmt::format("{:>11}{}\n", "", one_line(unsupported[i]));
  if (unsupported.size() > max_named) text += fmt::format("{:>11}and more, in the gallery\n", "");
  return text + table("Failures by cause", failures) + table("Assets by repair", repairs) +
         fmt::format("\nGallery: {}\n", one_line(page.native()));
}

std::string Report::json() const {
  return json_file({{"finished", finished},
                    {"failed", failed},
                    {"unfinished", unfinished},
                    {"other_revision", other_revision},
                    {"unsupported", unsupported},
                    {"blank", blank},
                    {"partly_blank", partly_blank},
                    {"views", views},
                    {"bytes", bytes},
                    {"option_sets", option_sets},
                    {"failures", failures},
                    {"repairs", repairs},
                    {"gallery", page.native()}});
}

Report make_report(const Path& folder, const std::optional<Path>& table) {
  return Survey(folder, table).run();
}

}  // namespace shadecast
