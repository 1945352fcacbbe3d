#include <fmt/format.h>

#include <algorithm>

#include "src/input/spreadsheet.hpp"
#include "src/input/text.hpp"
#include "src/model/heat/parts.hpp"
#include "src/model/mechanics/bulk_law.hpp"
#include "src/model/selection/selection.hpp"

namespace cleave {
namespace {

/// Which cases need a property.
enum class Need { kIsotropy, kOrthotropy, kSolidOrthotropy, kMass, kHeat, kStoredHeat, kThermalStress };

/// A number of the elastic material, or else a coefficient of the heat's.
struct Property {
  const char* key;
  Need need;
  double Material::*member;
  heat::Coefficient heat::Material::*coefficient;
  Range range;
  const char* example;
  double LocalConstants::*local = nullptr;  // if it may vary from place to place
};

constexpr Range kPoisson{-1 + 1e-9, 0.5 - 1e-9, "Use a value above -1 and below 0.5, such as 0.3"};
constexpr std::array<Property, 9> kProperties{{
    {"young", Need::kIsotropy, &Material::young, nullptr, kPositive, "3.24e9", &LocalConstants::young},
    {"poisson", Need::kIsotropy, &Material::poisson, nullptr, kPoisson, "0.3", &LocalConstants::poisson},
    {"density", Need::kMass, &Material::density, nullptr, kPositive, "1190", &LocalConstants::density},
    {"angle", Need::kOrthotropy, &Material::angle, nullptr, kAnyNumber, "30", &LocalConstants::angle},
    {"angle_2", Need::kSolidOrthotropy, &Material::tilt, nullptr, kAnyNumber, "30", &LocalConstants::tilt},
    {"angle_3", Need::kSolidOrthotropy, &Material::spin, nullptr, kAnyNumber, "30", &LocalConstants::spin},
    {"conductivity", Need::kHeat, nullptr, &heat::Material::conductivity, kPositive, "31"},
    {"heat_capacity", Need::kStoredHeat, nullptr, &heat::Material::heat_capacity, kPositive, "880"},
    {"expansion", Need::kThermalStress, &Material::expansion, nullptr, kAnyNumber, "7.5e-6"},
}};

bool is_needed(const Draft& draft, Need need, bool is_orthotropic = false) {
  const auto& heat = draft.model.heat;
  const bool mechanics = draft.model.stages.mechanics();
  const bool stores_heat = heat && (!heat->is_steady() || heat->has_convection());
  if (need == Need::kIsotropy || need == Need::kOrthotropy)
    return mechanics && is_orthotropic == (need == Need::kOrthotropy);
  if (need == Need::kSolidOrthotropy) return is_orthotropic && draft.problem.is_solid();
  if (need == Need::kMass) return mechanics || stores_heat;
  if (need == Need::kStoredHeat) return stores_heat;
  return heat && (need == Need::kHeat || mechanics);
}

bool is_angle(const Property& property) {
  return property.need == Need::kOrthotropy || property.need == Need::kSolidOrthotropy;
}

/// A constant that varies from place to place.
struct Grading {
  const Property* property;
  Expression formula;
};

struct Substance {
  Material elastic;
  heat::Material heat;
  std::vector<Grading> gradings;

  [[nodiscard]] bool needs(const Draft& draft, const Property& property) const {
    return is_needed(draft, property.need, elastic.orthotropy.has_value());
  }

  void read(const Draft& draft, const Property& property, const Entry& entry) {
    if (property.need == Need::kIsotropy && elastic.orthotropy)
      entry.refuse("it cannot be given with orthotropic", "Keep one of the two");
    if (property.need == Need::kOrthotropy && !elastic.orthotropy)
      entry.refuse("it has no effect on an isotropic material", "Remove it, or give orthotropic");
    if (property.need == Need::kOrthotropy && draft.problem.is_solid() && entry.value().is<Value::List>()) {
      // The properties of Bunge's three angles follow each other.
      const std::vector<Entry> angles = three_items(entry, "Give Bunge's three Euler angles, in degrees");
      for (const Property* angle = &property; const Entry& item : angles) read_value(draft, *angle++, item);
    } else {
      read_value(draft, property, entry);
    }
  }

  void read_value(const Draft& draft, const Property& property, const Entry& entry) {
    if (property.member == nullptr) {
      heat.*property.coefficient = read_coefficient(entry, Variables::kProperty, property.range);
    } else if (property.local == nullptr || !entry.value().is<std::string>() ||
               Expression(entry, Variables::kPosition, property.range).is_constant()) {
      elastic.*property.member = entry.number(property.range);
    } else if (property.need == Need::kMass && is_needed(draft, Need::kStoredHeat)) {
      entry.refuse("[heat] cannot take a density that varies within a material", "Give a number for each material");
    } else {
      gradings.push_back({&property, Expression(entry, Variables::kPosition, property.range)});
    }
  }
};

/// All but its properties and its law.
Substance begin_substance(const Draft& draft, const Entry& table) {
  Substance substance;
  if (const auto entry = table.find("orthotropic")) {
    const Orthotropy constants = read_orthotropy(*entry);
    const auto [first, second, third] = constants.young;
    substance.elastic = {.young = std::min({first, second, draft.problem.is_solid() ? third : first}),
                         .orthotropy = constants};
  }
  return substance;
}

/// For each of the problem's materials.
using Gradings = std::vector<std::vector<Grading>>;

void add_material(Draft& draft, Substance substance, Gradings& gradings) {
  gradings.push_back(std::move(substance.gradings));
  draft.problem.materials.push_back(substance.elastic);
  if (!draft.model.heat) return;
  substance.heat.density = substance.elastic.density;
  if (!is_needed(draft, Need::kStoredHeat)) substance.heat.heat_capacity = {};
  draft.model.heat->materials.push_back(std::move(substance.heat));
}

/// Each element takes the values at its middle, and each material their mean.
void grade_materials(Problem& problem, const Gradings& gradings) {
  if (std::ranges::all_of(gradings, &std::vector<Grading>::empty)) return;
  std::vector<LocalConstants> graded(problem.element_to_material.size());
  std::vector<double> counts(gradings.size());
  for (ElementId element = 0; element < std::ssize(graded); ++element) {
    const std::int32_t material = problem.element_to_material[element];
    graded[element] = problem.constants_of(element);
    ++counts[material];
    for (const auto& [property, formula] : gradings[material]) {
      graded[element].*property->local = formula.at(sample_at(centroid_of(problem, element)));
      double& mean = problem.materials[material].*property->member;
      mean += (graded[element].*property->local - mean) / counts[material];
    }
  }
  for (std::size_t material = 0; material < gradings.size(); ++material) {
    if (counts[material] == 0 && !gradings[material].empty())  // it is never used, and has no values of its own
      problem.materials[material] = problem.material_of(0);
  }
  problem.graded = std::move(graded);
}

std::vector<ElementId> select_for_material(Draft& draft, const Entry& table) {
  return draft.solid && !draft.problem.is_solid() ? select_cells(draft, table) : select_elements(draft, table);
}

void read_single_material(Draft& draft, const Entry& table, Gradings& gradings) {
  const int kind = read_bulk_kind(draft, table);
  Substance substance = begin_substance(draft, table);
  for (const Property& property : kProperties) {
    if (table.has(property.key) || (substance.needs(draft, property) && !is_angle(property)))
      substance.read(draft, property, table.require(property.key, property.example));
  }
  substance.elastic.law = read_bulk_keys(table, kind);
  prepare_bulk_law(substance.elastic.law, table);
  const auto index = static_cast<std::int32_t>(draft.problem.materials.size());
  for (const ElementId element : select_for_material(draft, table)) draft.problem.element_to_material[element] = index;
  add_material(draft, std::move(substance), gradings);
}

/// Where each property comes from: a column of the sheet, or a key beside `table` that all rows share.
struct TableColumns {
  std::size_t group = 0;
  std::vector<std::size_t> numbers;
  std::vector<const Property*> properties;  // of those columns
  std::vector<std::size_t> law_keys;        // of the columns after them: places among the law's keys
  Substance shared;
};

/// Adds the columns that are keys of the table's law, and reads the other keys.
void find_law_columns(const Entry& table, int kind, const std::vector<std::string>& names, TableColumns& columns) {
  for (std::size_t k = 0; kind != kNone && k < bulk_catalog()[kind].keys.size(); ++k) {
    const std::string_view key = bulk_catalog()[kind].keys[k].name;
    const auto column = std::ranges::find(names, key);
    if (column == names.end()) continue;
    if (table.has(key)) table.find(key)->refuse("the table has this column too", "Remove the key or the column");
    columns.numbers.push_back(column - names.begin());
    columns.law_keys.push_back(k);
  }
  columns.shared.elastic.law = read_bulk_keys(table, kind, names);
}

TableColumns find_columns(Draft& draft, const Entry& table, const Spreadsheet& sheet) {
  const auto& names = sheet.header().cells;
  const auto place = [&](const char* name) {
    return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  };
  const int kind = read_bulk_kind(draft, table);
  TableColumns columns{.group = place("group"), .shared = begin_substance(draft, table)};
  for (const Property& property : kProperties) {
    const auto shared = table.find(property.key);
    const bool needed = columns.shared.needs(draft, property);
    if (needed && place(property.key) < names.size()) {
      if (shared) shared->refuse("the table has this column too", "Remove the key or the column");
      columns.numbers.push_back(place(property.key));
      columns.properties.push_back(&property);
    } else if (shared) {
      columns.shared.read(draft, property, *shared);
    } else if (needed && !is_angle(property)) {
      std::vector<std::string> found = names;
      for (std::string& name : found) name = in_quotes(name);
      throw InputError(
          sheet.location(sheet.header()), property.key,
          fmt::format("this column is missing among {}", listed(found, "and")),
          fmt::format("Head a column with just {0}, in the case's units, or give {0} beside table", property.key));
    }
  }
  find_law_columns(table, kind, names, columns);
  std::vector<std::string> others;
  for (const std::string& name : names) {
    if (!name.empty() && name != "group" && std::ranges::count(columns.numbers, place(name.c_str())) == 0)
      others.push_back(in_quotes(name));
  }
  if (!others.empty()) draft.warn(*table.find("table"), "these columns are not used: " + listed(others, "and"));
  return columns;
}

Substance read_row(const Spreadsheet& sheet, const Spreadsheet::Row& row, const TableColumns& columns) {
  Substance material = columns.shared;
  const auto cell = [&](std::size_t k, std::string_view key, const Range& range) {
    const double value = sheet.number(row, columns.numbers[k]);
    if (range.holds(value)) return value;
    throw InputError(sheet.location(row), std::string(key), fmt::format("{} is out of range", value), range.cure);
  };
  for (std::size_t k = 0; k < columns.properties.size(); ++k) {
    const Property& property = *columns.properties[k];
    (property.member != nullptr ? material.elastic.*property.member : (material.heat.*property.coefficient).constant) =
        cell(k, property.key, property.range);
  }
  BulkLaw& law = material.elastic.law;
  for (std::size_t k = 0; k < columns.law_keys.size(); ++k) {
    const BulkKey& key = bulk_catalog()[law.kind].keys[columns.law_keys[k]];
    law.parameters[columns.law_keys[k]] = cell(columns.properties.size() + k, key.name, {key.low, key.high, key.cure});
  }
  return material;
}

/// One material for each row, on the part of the row's group that the entry's own selection covers.
void read_material_table(Draft& draft, const Entry& table, Gradings& gradings) {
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
    const auto groups = draft.groups->match(name, {draft.dimension()}, sheet.location(row), "group");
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
    Substance substance = read_row(sheet, row, columns);
    prepare_bulk_law(substance.elastic.law, table,
                     columns.law_keys.empty() ? std::nullopt : std::optional(sheet.location(row)));
    add_material(draft, substance, gradings);
    const Material& material = substance.elastic;
    hash.add(fmt::format("{} {} {} {}", name, material.young, material.poisson, material.density));
    if (material.orthotropy) hash.add(fmt::format("{}", material.angle));
    if (material.orthotropy && problem.is_solid()) hash.add(fmt::format("{} {}", material.tilt, material.spin));
    for (const std::size_t key : columns.law_keys) hash.add(fmt::format("{}", material.law.parameters[key]));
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
  const Vec3 middle = draft.solid ? middle_of(draft.solid->points, draft.solid->cells[first].corners())
                                  : centroid_of(draft.problem, first);
  draft.root.find("material")
      ->refuse(fmt::format("{} of {} elements have no material, the first at {}", std::ranges::count(materials, kNone),
                           materials.size(), draft.place(middle)),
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
  problem.element_to_material.assign(draft.solid ? draft.solid->cells.size() : problem.element_count(), kNone);
  std::vector<std::size_t> material_to_table;
  Gradings gradings;
  for (std::size_t k = 0; k < tables.size(); ++k) {
    if (tables[k].has("table")) {
      read_material_table(draft, tables[k], gradings);
    } else {
      read_single_material(draft, tables[k], gradings);
    }
    material_to_table.resize(problem.materials.size(), k);
  }
  require_material_everywhere(draft);
  if (draft.model.stages.mechanics()) grade_materials(problem, gradings);

  std::vector<bool> is_used(tables.size());
  for (const std::int32_t material : problem.element_to_material) is_used[material_to_table[material]] = true;
  for (std::size_t k = 0; k < tables.size(); ++k) {
    if (!is_used[k])
      draft.warn(tables[k],
                 "it has no effect, since later materials cover all its elements. Put the general one first");
  }
}

}  // namespace cleave
