#include "src/model/schema.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/materials/bulk_parameters.hpp"
#include "kernels/materials/cohesive_parameters.hpp"
#include "src/input/entry.hpp"
#include "src/input/text.hpp"
#include "src/model/static_settings.hpp"

namespace cleave {
namespace {

bool holds(const std::vector<std::string>& words, const std::string& word) {
  return std::ranges::find(words, word) != words.end();
}

void add_once(std::vector<std::string>& words, std::string_view word) {
  if (!holds(words, std::string(word))) words.emplace_back(word);
}

std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    words.emplace_back(text.substr(0, text.find(' ')));
    text.remove_prefix(std::min(text.size(), words.back().size() + 1));
  }
  return words;
}

/// What textbooks and other programs call a key, where no spelling check would find it.
std::string usual_meaning(const std::string& name) {
  const std::map<std::string, std::string> meanings{{"e", "young"},
                                                    {"nu", "poisson"},
                                                    {"rho", "density"},
                                                    {"gc", "fracture_energy"},
                                                    {"sigma_c", "strength"},
                                                    {"dt", "step"},
                                                    {"duration", "end"},
                                                    {"modulus", "young"},
                                                    {"mu", "friction"},
                                                    {"group", "on"},
                                                    {"path", "file"},
                                                    {"position", "at"},
                                                    {"crack", "notch"},
                                                    {"bc", "boundary"},
                                                    {"k", "conductivity"},
                                                    {"cp", "heat_capacity"},
                                                    {"specific_heat", "heat_capacity"},
                                                    {"alpha", "expansion"},
                                                    {"convection", "film"},
                                                    {"yield", "yield_stress"},
                                                    {"sigma_y", "yield_stress"},
                                                    {"phi", "friction_angle"},
                                                    {"psi", "dilation_angle"},
                                                    {"mass_scaling", "least_step"},
                                                    {"thermal", "heat"}};
  const auto found = meanings.find(lowercased(name));
  return found == meanings.end() ? name : found->second;
}

std::string unknown_key_cure(const std::string& name, const TableLayout& here, const CaseLayout& layout) {
  std::vector<std::string> homes;
  for (const TableLayout& table : layout.tables) {
    if (holds(table.keys, name)) homes.push_back(table.heading());
  }
  std::string hint = suggestion(usual_meaning(name), here.keys);
  if (!homes.empty()) hint += fmt::format("{} belongs to {}. ", in_quotes(name), listed(homes));
  return fmt::format("{}The keys of {} are {}", hint, here.heading(), listed(here.keys, "and"));
}

void check_keys(const Entry& table, const TableLayout& here, const CaseLayout& layout) {
  if (!table.value().is<Value::Table>()) {
    table.refuse(fmt::format("{} is not a table", table.shown()),
                 fmt::format("Write {} on a line of its own, with its keys below", here.heading()));
  }
  for (const Value& item : table.value().items) {
    if (holds(here.keys, item.name)) continue;
    const Entry entry = *table.find(item.name);
    if (holds(here.refused, item.name)) entry.refuse(layout.refusal, layout.refusal_cure);
    entry.refuse("unknown key", unknown_key_cure(item.name, here, layout));
  }
}

}  // namespace

std::string TableLayout::heading() const {
  return name.empty() ? "the top level" : repeats ? fmt::format("[[{}]]", name) : fmt::format("[{}]", name);
}

void CaseLayout::add(const char* name, bool repeats, std::string_view keys, std::string_view refused) {
  tables.push_back({name, repeats, words_in(keys), words_in(refused)});
  if (tables.size() > 1) tables.front().keys.emplace_back(name);
}

CaseLayout body_case_layout() {
  CaseLayout layout{.refusal = "this key belongs to a structure, which has [[member]] in place of [[material]]"};
  layout.add("", false, "title seed", "member");
  layout.add(
      "mesh", false,
      "file geometry generate size cells radii radius height element_size order scale refine jitter seed split_quads "
      "pattern embed",
      "nodes lines");
  layout.add("model", false,
             "plane thickness kinematics gravity damping local_damping bulk_viscosity cohesive_step contact");
  layout.add("material", true,
             "on where young poisson density conductivity heat_capacity expansion table law orthotropic angle");
  for (const BulkDescription& law : bulk_catalog()) {
    for (const BulkKey& key : law.keys) add_once(layout.tables.back().keys, key.name.substr(0, key.name.find('.')));
  }
  layout.add(
      "cohesive", true,
      "on where between law strength shear_strength fracture_energy friction scatter weibull_modulus weibull_length");
  for (const LawDescription& law : law_catalog()) {
    for (const LawKey& key : law.keys) add_once(layout.tables.back().keys, key.name);
  }
  layout.add("notch", true, "name from to on where cut contact friction width");
  layout.add("contact", true, "name between friction");
  layout.add("initial", true, "on where displacement velocity stress");
  layout.add(
      "boundary", true,
      "name on where at fixed displacement_x displacement_y displacement_z velocity_x velocity_y velocity_z traction "
      "pressure force amplitude during absorbing enters_cracks temperature flux film",
      "pinned rotation_x rotation_y rotation_z moment");
  layout.add("obstacle", true, "name shape point normal center radius axis velocity amplitude mass friction");
  layout.add("static", false, kStaticKeys);
  layout.add("time", false, "end step least_step check_every");
  layout.add("heat", false, "initial source velocity supg end step solver tolerance");
  layout.add("probe", true, "name at");
  layout.add("gauge", true, "name from to");
  layout.add("output", false, "frames frame_interval history history_interval checkpoint_every");
  return layout;
}

void check_layout(Value& root, const CaseLayout& layout) {
  const Entry top(root, "");
  check_keys(top, layout.tables.front(), layout);
  root.items.remove_if([&](const Value& item) {
    return item.is<Value::List>() && item.items.empty() && item.name != "title" && item.name != "seed";
  });
  for (auto here = std::next(layout.tables.begin()); here != layout.tables.end(); ++here) {
    Value* value = root.find(here->name);
    if (value == nullptr) continue;
    if (!value->is<Value::List>()) wrap_in_list(*value);
    const std::size_t most = here->repeats ? kMaxEntries : 1;
    if (value->items.size() > most) {
      top.find(here->name)
          ->refuse(fmt::format("there are {} of these tables", value->items.size()),
                   here->repeats ? fmt::format("Use at most {}", most) : "Join them into one " + here->heading());
    }
    for (const Entry& table : top.tables(here->name)) check_keys(table, *here, layout);
    if (here->repeats) continue;
    Value only = std::move(value->items.front());
    only.name = here->name;
    *value = std::move(only);
  }
}

}  // namespace cleave
