#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "src/input/text.hpp"
#include "src/model/selection/selection.hpp"
#include "topology/core/elementary.hpp"
#include "topology/core/large_vector.hpp"
#include "topology/core/prepared_loop.hpp"
#include "topology/core/random.hpp"

namespace cleave {
namespace {

std::array<double, 2> read_shares(const Entry& table, std::string_view name, std::array<double, 2> fallback) {
  constexpr Range kShare{1e-6, 1 - 1e-6, "Use shares of the final opening and of the strength, between 0 and 1"};
  if (!table.has(name)) {
    Value& list = table.get_or(name, Value::List{}).value();
    for (const double share : fallback) list.items.push_back({.content = share, .where = list.where});
  }
  const auto [first, second] = table.find(name)->pair("[opening / final opening, traction / strength]");
  return {first.number(kShare), second.number(kShare)};
}

bool takes(const LawDescription& law, std::string_view key) {
  return std::ranges::count(law.keys, key, &LawKey::name) > 0;
}

void refuse_keys_of_other_laws(const Entry& table, const LawDescription& law) {
  for (const LawDescription& other : law_catalog()) {
    for (const LawKey& key : other.keys) {
      if (!table.has(key.name) || takes(law, key.name)) continue;
      std::vector<std::string> takers;
      for (const LawDescription& taker : law_catalog()) {
        if (takes(taker, key.name)) takers.push_back(in_quotes(taker.name));
      }
      table.find(key.name)->refuse(fmt::format("this key has no effect on the {} law", law.name),
                                   fmt::format("Remove it, or set law = {}", listed(takers)));
    }
  }
}

CohesiveLaw read_law(const Entry& table) {
  std::vector<std::string> names;
  for (const LawDescription& description : law_catalog()) names.emplace_back(description.name);
  const std::string name = table.get_or("law", names.front()).choice(names);
  CohesiveLaw law{.kind = static_cast<int>(std::ranges::find(names, name) - names.begin()),
                  .friction = table.get_or("friction", 0.0).number(kNotNegative)};
  std::size_t filled = 0;
  for (const LawKey& key : law_catalog()[law.kind].keys) {
    if (key.shares) {
      for (const double share : read_shares(table, key.name, *key.shares)) law.parameters.at(filled++) = share;
      continue;
    }
    const auto entry = key.fallback ? table.get_or(key.name, *key.fallback) : table.find(key.name);
    const std::string cure = fmt::format("Use a finite number of {} or more", key.minimum);
    const Range range = key.minimum > 0 ? Range{key.minimum, kMaxMagnitude, cure.c_str()} : kPositive;
    law.parameters.at(filled++) = entry ? entry->number(range) : 0;
  }
  refuse_keys_of_other_laws(table, law_catalog()[law.kind]);
  return law_to_step(law);
}

/// Pins a selection where it draws lines, and leaves it free where it fills an area.
void pin_interfaces(Draft& draft, const FacetSelection& selection, std::int16_t law) {
  const Problem& problem = draft.problem;
  const auto is_filled = [&](ElementId element) {
    return std::ranges::all_of(facets_of(problem, element), [&](FacetId side) {
      const std::int16_t side_law = problem.facet_to_law[side];
      return side_law == law || side_law == kNotch || !problem.facets.list[side].interior();
    });
  };
  for (const FacetId id : selection.facets) {
    const Facet& facet = problem.facets.list[id];
    if (selection.is_interface || (!is_filled(facet.element[0]) && !is_filled(facet.element[1]))) {
      draft.pin(id);
    }
  }
}

/// The random factor on a facet's two strengths.
class Scatter {
 public:
  Scatter(const Entry& table, int dimension) {
    if (const auto scatter = table.find("scatter"); !scatter || scatter->number() != 0) {
      for (const char* rival : {"weibull_modulus", "weibull_length"})
        static_cast<void>(table.one_of({"scatter", rival}));
    }
    spread_ = table.get_or("scatter", 0.0).number({0, 1 - 1e-9, "Use a fraction from 0 to below 1, such as 0.05"});
    if (!table.has("weibull_modulus") && !table.has("weibull_length")) return;
    modulus_ =
        table.require("weibull_modulus", "10").number({0.5, kMaxMagnitude, "Use 0.5 or more; ceramics have 5 to 20"});
    size_ = table.require("weibull_length", "1e-3").number(kPositive);
    if (dimension == 3) size_ *= size_;
  }

  [[nodiscard]] double factor(double uniform, double facet_size) const {
    if (modulus_ == 0) return 1 + spread_ * (2 * uniform - 1);
    // Inverts P = 1 - exp(-(L / L0) factor^m): a larger facet holds more flaws, and so a weaker one.
    return portable::pow(-portable::log(1 - uniform) * (size_ / facet_size), 1 / modulus_);
  }

 private:
  double spread_ = 0;
  double modulus_ = 0;  // 0: uniform
  double size_ = 0;     // a length, or in a solid its square
};

struct StrengthField {
  Expression normal;
  Expression shear;
  Expression energy;
  Scatter scatter;
};

StrengthField read_strength_field(const Draft& draft, const Entry& table) {
  const Entry strength = table.require("strength", "129.6e6");
  return {{strength, draft.facet_variables(), kPositive},
          {table.get_or("shear_strength", strength.value().content), draft.facet_variables(), kPositive},
          {table.require("fracture_energy", "352"), draft.facet_variables(), kPositive},
          Scatter(table, draft.dimension())};
}

/// Rice's estimate, pi E' G / (8 strength^2), with the softer side's modulus.
double cohesive_zone_length(const Problem& problem, const Facet& facet, const FacetStrength& strength) {
  const auto modulus = [&](ElementId element) {
    const LocalConstants material = problem.constants_of(element);
    return problem.plane == Plane::kStress ? material.young
                                           : material.young / (1 - material.poisson * material.poisson);
  };
  return std::numbers::pi / 8 * smaller(modulus(facet.element[0]), modulus(facet.element[1])) *
         strength.fracture_energy / (strength.normal * strength.normal);
}

}  // namespace

void read_cohesive_laws(Draft& draft) {
  Problem& problem = draft.problem;
  const auto jitter = draft.root.find("mesh")->find("jitter");
  for (const Entry& table : draft.root.tables("cohesive")) {
    const auto law = static_cast<std::int16_t>(problem.laws.size());
    problem.laws.push_back(read_law(table));
    const FacetSelection selection = select_interior_facets(draft, table, {draft.dimension() - 1, draft.dimension()});
    for (const FacetId facet : selection.facets) problem.facet_to_law[facet] = law;
    if (jitter && jitter->number() > 0) pin_interfaces(draft, selection, law);
  }
}

void warn_of_coarse_zone(Draft& draft, const std::string& cure) {
  const Advice& advice = draft.model.advice;
  const Vec3 worst = facet_shape(draft.problem, advice.coarsest_facet).middle;
  const char* const toughness = advice.cohesive_zone_elements < 1
                                    ? " Where it spans under one, a mesh so coarse can make the body several times too "
                                      "tough, so that cracks start late or never."
                                    : "";
  draft.warn(*draft.root.find("cohesive"),
             fmt::format("the cohesive zone, {:.3g} long, spans only {:.2g} elements, so the crack pattern depends on "
                         "the mesh.{} {:.3g}% of the facets that may crack are too long, the worst at {}. {}",
                         advice.cohesive_zone_length, std::min(advice.cohesive_zone_elements, 2.9), toughness,
                         100 * static_cast<double>(advice.coarse_facets) / static_cast<double>(advice.crackable_facets),
                         draft.place(worst), cure));
}

void draw_strengths(Draft& draft) {
  Problem& problem = draft.problem;
  Advice& advice = draft.model.advice;
  const auto seed = draft.root.get_or("seed", std::int64_t{1}).integer(0, INT64_MAX);
  const auto tables = draft.root.tables("cohesive");
  if (tables.empty()) return;
  std::vector<StrengthField> fields;
  fields.reserve(tables.size());
  for (const Entry& table : tables) fields.push_back(read_strength_field(draft, table));

  std::vector<bool> is_used(tables.size());
  problem.facet_strength = large_vector<FacetStrength>(problem.facets.list.size());
  const auto shape_of = [&](FacetId id) {
    return problem.facet_to_law[id] < 0 ? SideShape{} : facet_shape(problem, id);
  };
  for_each_prepared(problem.facets.count(), shape_of, [&](FacetId id, const SideShape& shape) {
    const std::int16_t law = problem.facet_to_law[id];
    if (law < 0) return;
    is_used[law] = true;
    const Facet& facet = problem.facets.list[id];
    const StrengthField& field = fields[law];
    const Sample sample = sample_of(shape);
    const double length = shape.longest_edge;
    const FacetStrength nominal{field.normal.at(sample), field.shear.at(sample), field.energy.at(sample)};
    const double factor = field.scatter.factor(uniform_draw(seed, id), shape.size);
    problem.facet_strength[id] = {factor * nominal.normal, factor * nominal.shear, nominal.fracture_energy};

    // A law that starts more steeply has its peak load set by that slope, and not by its long tail.
    const double zone = cohesive_zone_length(problem, facet, nominal) / larger(initial_steepness(problem.laws[law]), 1);
    if (++advice.crackable_facets == 1 || zone / length < advice.cohesive_zone_elements) {
      advice.cohesive_zone_length = zone;
      advice.cohesive_zone_elements = zone / length;
      advice.coarsest_facet = id;
    }
    if (zone / length >= Advice::kResolvedZone) return;
    if (++advice.coarse_facets == 1 || zone < draft.shortest_coarse_zone) draft.shortest_coarse_zone = zone;
  });
  for (std::size_t k = 0; k < tables.size(); ++k) {
    if (!is_used[k])
      draft.warn(tables[k], "it has no effect, since later laws cover all its facets. Put the general one first");
  }
}

}  // namespace cleave
