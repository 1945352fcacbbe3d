#include "outputs/json.hpp"

#include <nlohmann/json.hpp>

#include "outputs/energy_terms.hpp"

namespace cleave {
namespace {

using Json = nlohmann::ordered_json;

Json energy_json(const Energy& energy) {
  Json json;
  for (const EnergyTerm& term : kAllEnergyTerms) json[term.name] = energy.*term.value;
  return json;
}

Json vector_json(Vec3 vector, int dimension) {
  return dimension == 3 ? Json{vector.x, vector.y, vector.z} : Json{vector.x, vector.y};
}

Json extent_json(const CrackCensus& cracks, int dimension) {
  if (!cracks.extent) return nullptr;
  Json json = *cracks.extent;
  for (int k = 0; k < 2 && dimension == 3; ++k) json.push_back(cracks.extent_z[k]);
  return json;
}

Json probes_json(const Summary& summary) {
  Json::object_t probes;
  probes.reserve(summary.probes.size());
  for (const ProbeReading& probe : summary.probes) {
    Json json;
    if (summary.last_stage != LastStage::kHeat) {
      const auto [xx, yy, zz, xy, yz, xz] = probe.stress;
      json = {{"displacement", vector_json(probe.displacement, summary.dimension)},
              {"velocity", vector_json(probe.velocity, summary.dimension)},
              {"stress", summary.dimension == 3 ? Json{xx, yy, zz, xy, yz, xz} : Json{xx, yy, xy}}};
    }
    if (probe.temperature) json["temperature"] = *probe.temperature;
    probes.emplace_back(probe.name, std::move(json));  // a look-up by name would search all the others
  }
  return probes;
}

Json gauges_json(const Summary& summary) {
  Json::object_t gauges;
  for (const auto& [name, opening, slip] : summary.gauges)
    gauges.emplace_back(name, Json{{"opening", opening}, {"slip", slip}});
  return gauges;
}

}  // namespace

std::string json_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace); }

std::string summary_json(const Summary& summary, const Json& results) {
  Json json = {{"title", summary.title},   {"status", summary.status},        {"version", summary.version},
               {"device", summary.device}, {"schedule", summary.schedule},    {"threads", summary.threads},
               {"ranks", summary.ranks},   {"elements", summary.elements},    {"nodes_initial", summary.nodes_initial},
               {"nodes", summary.nodes},   {"iterations", summary.iterations}};
  json.update(results);
  json.update(Json{{"state_hash", summary.state_hash},
                   {"seconds",
                    {{"setup", summary.seconds.setup},
                     {"stepping", summary.seconds.stepping},
                     {"output", summary.seconds.output},
                     {"total", summary.seconds.total}}},
                   {"peak_bytes", {{"host", summary.peak_host_bytes}, {"device", summary.peak_device_bytes}}},
                   {"notes", summary.notes},
                   {"warnings", summary.warnings}});
  for (const StageSummary& stage : summary.stages) {
    json[stage.name] = {{"solver", stage.solver}, {"choice", stage.choice}, {"iterations", stage.iterations}};
    if (stage.name == "static") json[stage.name]["residual"] = stage.residual;
    json["seconds"][stage.name] = stage.seconds;
  }
  if (summary.ranks > 1) {
    const auto& sharing = summary.sharing;
    json["sharing"] = {{"halo_bytes", sharing.halo_bytes}, {"waiting", sharing.waiting}, {"deals", sharing.deals}};
    json["seconds"]["dealing"] = sharing.dealing_seconds;
    json["peak_bytes"]["other_ranks"] = sharing.peak_host_bytes;
  }
  for (const KernelTime& kernel : summary.kernels) json["seconds"]["kernels"][kernel.name] = kernel.seconds;
  return json_text(json) + '\n';
}

std::string summary_json(const Summary& summary) {
  const bool is_solid = summary.dimension == 3;
  Json unconverged;
  if (const auto& shares = summary.unconverged) unconverged = {{"sites", shares->sites}, {"contact", shares->contact}};
  return summary_json(
      summary, {{"colors", summary.colors},
                {"steps", summary.steps},
                {"time", summary.time},
                {"time_step", summary.time_step},
                {"substeps", summary.substeps},
                {"added_mass", summary.added_mass},
                {"cohesive_inserted", summary.cracks.inserted},
                {"cohesive_broken", summary.cracks.broken},
                {is_solid ? "crack_area" : "crack_length", is_solid ? summary.cracks.area : summary.cracks.length},
                {"crack_extent", extent_json(summary.cracks, summary.dimension)},
                {"fragments", summary.cracks.fragments},
                {"overlap", {{"depth", summary.overlap.depth}, {is_solid ? "volume" : "area", summary.overlap.area}}},
                {"unconverged", unconverged},
                {"energy", energy_json(summary.energy)},
                {"probes", probes_json(summary)},
                {"gauges", gauges_json(summary)},
                {"element_steps_per_second", summary.element_steps_per_second}});
}

std::string json_string(const std::string& text) { return json_text(text); }

}  // namespace cleave
