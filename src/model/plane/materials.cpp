#include <fmt/format.h>

#include <algorithm>

#include "src/input/spreadsheet.hpp"
#include "src/input/text.hpp"
#include "src/model/heat/parts.hpp"
#include "src/model/selection/selection.hpp"

namespace cleave {
namespace {

/// Which cases need a property.
enum class Need { kMechanics, kMass, kHeat, kStoredHeat, kThermalStress };

/// A number of the elastic material, or else a coefficient of the heat's.
struct Property {
  const char* key;
  Need need;
  double Material::*member;
  heat::Coefficient heat::Material::*coefficient;
  Range range;
  const char* example;
};

constexpr Range kPoisson{-1 + 1e-9, 0.5 - 1e-9, "Use a value above -1 and below 0.5, such as 0.3"};
constexpr std::array<Property, 6> kProperties{{
    {"young", Need::kMechanics, &Material::young, nullptr, kPositive, "3.24e9"},
    {"poisson", Need::kMechanics, &Material::poisson, nullptr, kPoisson, "0.3"},
    {"density", Need::kMass, &Material::density, nullptr, kPositive, "1190"},
    {"conductivity", Need::kHeat, nullptr, &heat::Material::conductivity, kPositive, "31"},
    {"heat_capacity", Need::kStoredHeat, nullptr, &heat::Material::heat_capacity, kPositive, "880"},
    {"expansion", Need::kThermalStress, &Material::expansion, nullptr, kAnyNumber, "7.5e-6"},
}};

bool is_needed(const Draft& draft, Need need) {
  const auto& heat = draft.model.heat;
  const bool mechanics = draft.model.stages.mechanics();
  const bool stores_heat = heat && (!heat->is_steady() || heat->has_convection());
  if (need == Need::kMechanics) return mechanics;
  if (need == Need::kMass) return mechanics || stores_heat;
  if (need == Need::kStoredHeat) return stores_heat;
  return heat && (need == Need::kHeat || mechanics);
}

struct Substance {
  Material elastic;
  heat::Material heat;

  void read(const Property& property, const Entry& entry) {
    if (property.member != nullptr) {
      elastic.*property.member = entry.number(property.range);
    } else {
      heat.*property.coefficient = read_coefficient(entry, Variables::kProperty, property.range);
    }
  }
};

void add_material(Draft& draft, Substance substance) {
  draft.problem.materials.push_back(substance.elastic);
  if (!draft.model.heat) return;
  substance.heat.density = substance.elastic.density;
  if (!is_needed(draft, Need::kStoredHeat)) substance.heat.heat_capacity = {};
  draft.model.heat->materials.push_back(std::move(substance.heat));
}

std::vector<ElementId> select_for_material(Draft& draft, const Entry& table) {
  return draft.solid ? select_cells(draft, table) : select_elements(draft, table);
}

void read_single_material(Draft& draft, const Entry& table) {
  Substance substance;
  for (const Property& property : kProperties) {
    if (table.has(property.key) || is_needed(draft, property.need))
      substance.read(property, table.require(property.key, property.example));
  }
  const auto index = static_cast<std::int32_t>(draft.problem.materials.size());
  for (const ElementId element : select_for_material(draft, table)) draft.problem.element_to_material[element] = index;
  add_material(draft, std::move(substance));
}

/// Where each property comes from: a column of the sheet, or a key beside `table` that all rows share.
struct TableColumns {
  std::size_t group = 0;
  std::vector<std::size_t> numbers;
  std::vector<const Property*> properties;  // of those columns
  Substance shared;
};

TableColumns find_columns(Draft& draft, const Entry& table, const Spreadsheet& sheet) {
  const auto& names = sheet.header().cells;
  const auto place = [&](const char* name) {
    return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  };
  TableColumns columns{.group = place("group")};
  std::vector<std::string> others = names;
  std::erase_if(others, [&](const std::string& name) {
    return name.empty() || name == "group" || std::ranges::any_of(kProperties, [&](const Property& property) {
             return name == property.key && is_needed(draft, property.need);
           });
  });
  for (const Property& property : kProperties) {
    const auto shared = table.find(property.key);
    const bool needed = is_needed(draft, property.need);
    if (needed && place(property.key) < names.size()) {
      if (shared) shared->refuse("the table has this column too", "Remove the key or the column");
      columns.numbers.push_back(place(property.key));
      columns.properties.push_back(&property);
    } else if (shared) {
      columns.shared.read(property, *shared);
    } else if (needed) {
      std::vector<std::string> found = names;
      for (std::string& name : found) name = in_quotes(name);
      throw InputError(
          sheet.location(sheet.header()), property.key,
          fmt::format("this column is missing among {}", listed(found, "and")),
          fmt::format("Head a column with just {0}, in the case's units, or give {0} beside table", property.key));
    }
  }
  for (std::string& name : others) name = in_quotes(name);
  if (!others.empty()) draft.warn(*table.find("table"), "these columns are not used: " + listed(others, "and"));
  return columns;
}

Substance read_row(const Spreadsheet& sheet, const Spreadsheet::Row& row, const TableColumns& columns) {
  Substance material = columns.shared;
  for (std::size_t k = 0; k < columns.numbers.size(); ++k) {
    const Property& property = *columns.properties[k];
    const double value = sheet.number(row, columns.numbers[k]);
    if (!property.range.holds(value)) {
      throw InputError(sheet.location(row), property.key, fmt::format("{} is out of range", value),
                       property.range.cure);
    }
    (property.member != nullptr ? material.elastic.*property.member : (material.heat.*property.coefficient).constant) =
        value;
  }
  return material;
}

/// One material for each row, on the part of the row's group that the entry's own selection covers.
void read_material_table(Draft& draft, const Entry& table) {
  Problem& problem = draft.problem;
  const Entry entry = *table.find("table");
  const auto path = draft.files.locate(entry);
  Spreadsheet sheet(read_text_file(path, kMaxTableBytes), entry.text(), "group");
  if (sheet.rows().empty()) entry.refuse("the table has no rows under its header", "Add a row for each group");
  const TableColumns columns = find_columns(draft, table, sheet);
  sheet.learn_decimal_mark(columns.numbers);

  std::vector<bool> is_selected(problem.element_to_material.size());
  for (const ElementId element : select_for_material(draft, table)) is_selected[element] = true;
  std::map<std::string, int> first_lines;
  Fingerprint hash;
  for (const Spreadsheet::Row& row : sheet.rows()) {
    const std::string name(row.cell(columns.group));
    if (name.empty()) {
      throw InputError(sheet.location(row), "group", "the cell is empty",
                       "Name a group, or remove a row of units or notes");
    }
    const auto groups = draft.groups->match(name, {draft.solid ? 3 : 2}, sheet.location(row), "group");
    if (const auto [first, is_new] = first_lines.emplace(name, row.line); !is_new) {
      throw InputError(sheet.location(row), "group",
                       fmt::format("{} already has a row, on line {}", in_quotes(name), first->second), "Remove one");
    }
    for (const Group* group : groups) {
      for (const ElementId element : group->elements) {
        if (is_selected[element])
          problem.element_to_material[element] = static_cast<std::int32_t>(problem.materials.size());
      }
    }
    const Substance substance = read_row(sheet, row, columns);
    add_material(draft, substance);
    const Material& material = substance.elastic;
    hash.add(fmt::format("{} {} {} {}", name, material.young, material.poisson, material.density));
    if (!draft.model.heat) continue;
    hash.add(fmt::format("{} {} {}", substance.heat.conductivity.constant, substance.heat.heat_capacity.constant,
                         material.expansion));
  }
  entry.value().fingerprint = hash.text();
}

void require_material_everywhere(const Draft& draft) {
  const auto& materials = draft.problem.element_to_material;
  const auto bare = std::ranges::find(materials, kNone);
  if (bare == materials.end()) return;
  const auto first = static_cast<ElementId>(bare - materials.begin());
  const Vec2 flat = draft.solid ? Vec2{} : draft.problem.mesh.centroid(first);
  const Vec3 middle =
      draft.solid ? middle_of(draft.solid->points, draft.solid->cells[first].corners()) : Vec3{flat.x, flat.y, 0};
  draft.root.find("material")
      ->refuse(fmt::format("{} of {} elements have no material, the first at {}", std::ranges::count(materials, kNone),
                           materials.size(), place_in(draft, middle)),
               "Start with a [[material]] that has no selection, or cover every group. " + draft.groups->inventory());
}

}  // namespace

void read_materials(Draft& draft) {
  const auto tables = draft.root.tables("material");
  if (tables.empty())
    draft.root.refuse("the case has no [[material]]", draft.model.stages.mechanics()
                                                          ? "Add one, with young, poisson and density"
                                                          : "Add one, with conductivity, heat_capacity and density");
  Problem& problem = draft.problem;
  problem.element_to_material.assign(draft.solid ? draft.solid->cells.size() : problem.mesh.triangles.size(), kNone);
  std::vector<std::size_t> material_to_table;
  for (std::size_t k = 0; k < tables.size(); ++k) {
    if (tables[k].has("table")) {
      read_material_table(draft, tables[k]);
    } else {
      read_single_material(draft, tables[k]);
    }
    material_to_table.resize(problem.materials.size(), k);
  }
  require_material_everywhere(draft);

  std::vector<bool> is_used(tables.size());
  for (const std::int32_t material : problem.element_to_material) is_used[material_to_table[material]] = true;
  for (std::size_t k = 0; k < tables.size(); ++k) {
    if (!is_used[k])
      draft.warn(tables[k],
                 "it has no effect, since later materials cover all its elements. Put the general one first");
  }
}

}  // namespace cleave
