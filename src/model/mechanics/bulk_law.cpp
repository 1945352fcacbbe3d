#include "src/model/mechanics/bulk_law.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/input/text.hpp"

namespace cleave {
namespace {

void require_inline_table(const Entry& entry, const std::vector<std::string>& keys) {
  const std::string cure = fmt::format("Its keys are {}", listed(keys, "and"));
  if (!entry.value().is<Value::Table>())
    entry.refuse(fmt::format("{} is not a table", entry.shown()), "Write it as { key = value, ... }. " + cure);
  for (const Value& item : entry.value().items) {
    if (std::ranges::find(keys, item.name) == keys.end())
      entry.find(item.name)->refuse("unknown key", suggestion(item.name, keys) + cure);
  }
}

/// The keys of the inline table that chooses a law.
std::vector<std::string> inner_keys(const BulkDescription& law) {
  std::vector<std::string> keys;
  for (const BulkKey& key : law.keys) {
    if (key.name.find('.') != std::string_view::npos) keys.emplace_back(key.name.substr(key.name.find('.') + 1));
  }
  return keys;
}

std::vector<Vec2> read_curve(const Entry& entry) {
  const char* const example = "[[0, 250e6], [0.2, 400e6]], a list of [plastic strain, stress] pairs";
  std::vector<Vec2> curve;
  for (const Entry& point : entry.items()) {
    const auto [x, y] = point.pair(example);
    const Vec2 here{x.number(kNotNegative), y.number(kNotNegative)};
    if (curve.empty() && here.x > larger(here.y, 1)) {
      x.refuse(fmt::format("the curve starts at a plastic strain of {:g}, so its columns seem swapped", here.x),
               fmt::format("Write it as {}. If it is meant, begin with a point at a strain of 0", example));
    }
    if (!curve.empty() && here.x <= curve.back().x)
      x.refuse(fmt::format("{:g} does not come after {:g}", here.x, curve.back().x),
               "List the points by rising strain");
    curve.push_back(here);
  }
  if (curve.empty()) entry.refuse("the list is empty", fmt::format("Write it as {}", example));
  return curve;
}

/// Refuses a key that belongs to other laws only.
void refuse_foreign_keys(const Entry& table, int kind) {
  const auto outer = [](const BulkKey& key) { return key.name.substr(0, key.name.find('.')); };
  const BulkDescription* const own = kind == kNone ? nullptr : &bulk_catalog()[kind];
  for (const BulkDescription& law : bulk_catalog()) {
    for (const BulkKey& key : law.keys) {
      const auto entry = table.find(outer(key));
      if (!entry || key.name == "heat_capacity") continue;  // which [heat] takes too
      if (own != nullptr && std::ranges::count(own->keys, outer(key), outer) > 0) continue;
      if (own != nullptr && own->name == law.name)
        entry->refuse(fmt::format("it cannot be given with {}", own->table), "Keep one of the two");
      entry->refuse(fmt::format("this key has no effect on the {} law", own != nullptr ? own->name : "elastic"),
                    fmt::format("Remove it, or set law = \"{}\"", law.name));
    }
  }
}

void require_fitting_model(const Draft& draft, const Entry& entry, const BulkDescription& law) {
  const Problem& problem = draft.problem;
  if (!law.yields && problem.kinematics == Kinematics::kSmall) {
    entry.refuse(fmt::format("{} differs from the elastic law only at large strains, which small kinematics leaves out",
                             law.name),
                 R"(Set kinematics = "finite" under [model], or use law = "elastic")");
  }
  if (law.yields && problem.order == 1 && problem.plane == Plane::kStrain) {
    entry.refuse(fmt::format("{} cannot use {}, since they lock in plastic flow", law.name,
                             problem.is_solid() ? "four-node tetrahedra" : "three-node triangles in plane strain"),
                 "Set order = 2 under [mesh]");
  }
  if (law.heats && draft.model.heat) {
    entry.refuse(fmt::format("{} keeps a temperature of its own, and cannot take that of [heat]", law.table),
                 "Remove [heat], or give yield_stress and hardening instead");
  }
}

std::array<double, 3> read_three(const Entry& entry, const Range& range, const char* example) {
  const std::vector<Entry> items = three_items(entry, fmt::format("Write it as {}", example));
  return {items[0].number(range), items[1].number(range), items[2].number(range)};
}

}  // namespace

int read_bulk_kind(const Draft& draft, const Entry& table) {
  const std::vector<BulkDescription>& catalog = bulk_catalog();
  int kind = kNone;
  if (const auto entry = table.find("law")) {
    std::vector<std::string> names{"elastic"};
    for (const BulkDescription& law : catalog) {
      if (law.table.empty()) names.emplace_back(law.name);
    }
    const std::string name = entry->choice(names);
    for (int k = 0; k < std::ssize(catalog); ++k) {
      if (catalog[k].name == name && (catalog[k].table.empty() || table.has(catalog[k].table))) kind = k;
    }
    if (kind != kNone && table.has("orthotropic")) {
      entry->refuse(fmt::format("{} is isotropic, so it cannot take orthotropic", name),
                    "Give young and poisson instead, or remove law");
    }
    if (kind != kNone && draft.model.stages.mechanics()) require_fitting_model(draft, *entry, catalog[kind]);
  }
  refuse_foreign_keys(table, kind);
  return kind;
}

BulkLaw read_bulk_keys(const Entry& table, int kind, const std::vector<std::string>& in_columns) {
  BulkLaw law{.kind = kind};
  if (kind == kNone) return law;
  const BulkDescription& description = bulk_catalog()[kind];
  if (!description.table.empty()) require_inline_table(*table.find(description.table), inner_keys(description));
  for (std::size_t k = 0; k < description.keys.size(); ++k) {
    const BulkKey& key = description.keys[k];
    const bool is_inner = key.name.find('.') != std::string_view::npos;
    const Entry home = is_inner ? *table.find(description.table) : table;
    const std::string_view name = key.name.substr(is_inner ? description.table.size() + 1 : 0);
    law.parameters[k] = key.fallback.value_or(0);
    if (std::ranges::count(in_columns, key.name) > 0 || (key.fallback && !home.has(name))) continue;
    if (!home.has(name)) home.refuse(fmt::format("{} is missing", name), fmt::format("Add it. {}", key.cure));
    const Entry entry = *home.find(name);
    if (key.takes_curve && entry.value().is<Value::List>()) {
      law.curve = read_curve(entry);
    } else {
      law.parameters[k] = entry.number({key.low, key.high, key.cure});
    }
  }
  return law;
}

void prepare_bulk_law(BulkLaw& law, const Entry& table, const std::optional<Location>& row) {
  if (law.kind == kNone || bulk_catalog()[law.kind].prepare == nullptr) return;
  const auto objection = bulk_catalog()[law.kind].prepare(law);
  if (!objection) return;
  const std::string key(objection->key), cause(objection->cause), cure(objection->cure);
  if (row) throw InputError(*row, key, cause, cure);
  if (const auto entry = table.find(key)) entry->refuse(cause, cure);
  throw InputError(table.value().where, table.key() + "." + key, cause, cure);
}

Orthotropy read_orthotropy(const Entry& entry) {
  require_inline_table(entry, {"young", "poisson", "shear"});
  const auto three = [&](const char* key, const Range& range, const char* example) {
    return read_three(entry.require(key, example), range, example);
  };
  const Orthotropy constants{three("young", kPositive, "[E1, E2, E3]"),
                             three("poisson", kAnyNumber, "[nu12, nu13, nu23]"),
                             three("shear", kPositive, "[G12, G13, G23]")};
  if (!is_stable(constants)) {
    entry.find("poisson")->refuse(
        "with these moduli, some strain would give energy instead of taking it",
        "Check their order, which is [nu12, nu13, nu23]. nu12 is the contraction along 2 under a "
        "stress along 1, and equals nu21 E1 / E2");
  }
  return constants;
}

}  // namespace cleave
