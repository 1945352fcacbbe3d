#include "src/run/checkpoint.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <utility>

#include "kernels/dynamics/bulk.hpp"
#include "kernels/dynamics/engine/ownership.hpp"
#include "kernels/dynamics/step/tables.hpp"
#include "kernels/solids/bulk.hpp"
#include "kernels/solids/contact/names.hpp"
#include "outputs/file_names.hpp"
#include "src/input/input_files.hpp"
#include "src/input/text.hpp"
#include "src/model/hollow.hpp"
#include "src/run/background_queue.hpp"
#include "src/run/checkpoint_writer.hpp"
#include "topology/core/hasher.hpp"

namespace cleave {
namespace {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

constexpr std::string_view kMagic = "cleave checkpoint\n";
constexpr std::uint32_t kFormatVersion = 8;

using Settings = std::map<std::string, std::string>;

/// Which case a checkpoint belongs to. The digest guards against a mesher that now gives another mesh.
struct Identity {
  Settings settings;
  Step steps = 0;
  std::uint64_t mesh_digest = 0;
};

/// Of `size` bytes, given in pieces of whole words but for the last.
class Digest {
 public:
  explicit Digest(std::size_t size) { hasher_.add_word(size); }

  Digest& add(std::string_view bytes) {
    const auto add_word = [&](std::size_t size) {
      std::uint64_t word = 0;
      std::memcpy(&word, bytes.data(), size);
      bytes.remove_prefix(size);
      hasher_.add_word(word);
    };
    while (bytes.size() >= sizeof(std::uint64_t)) add_word(sizeof(std::uint64_t));
    if (!bytes.empty()) add_word(bytes.size());
    return *this;
  }

  [[nodiscard]] std::uint64_t value() const { return hasher_.value(); }

 private:
  Hasher hasher_;
};

[[noreturn]] void refuse_damaged(const std::string& file) {
  throw InputError({file}, "", "the checkpoint is damaged", "Restore it from a copy, or start again with --overwrite");
}

class Reader {
 public:
  Reader(std::string_view bytes, const std::string& file) : bytes_(bytes), file_(file) {}

  template <class... Numbers>
  void operator()(Numbers&... numbers) {
    (take(&numbers, sizeof numbers), ...);
  }

  template <class List, class Each>
  void list(List& items, const Each& each) {
    std::uint64_t count = 0;
    (*this)(count);
    if (count > bytes_.size()) refuse_damaged(file_);
    items.resize(count);
    for (auto& item : items) each(item);
  }

  template <class List, class Each>
  void list(RowsOf /*kind*/, List& items, const Each& each) {
    list(items, each);
  }

  template <class List, class Each>
  void more_of(RowsOf /*kind*/, List& items, const Each& each) {
    for (auto& item : items) each(item);
  }

  void settings(Settings& settings) {
    std::vector<std::pair<std::string, std::string>> entries;
    list(entries, [&](auto& entry) {
      list(entry.first, std::ref(*this));
      list(entry.second, std::ref(*this));
    });
    settings = {entries.begin(), entries.end()};
  }

 private:
  void take(void* to, std::size_t size) {
    if (size > bytes_.size()) refuse_damaged(file_);
    std::memcpy(to, bytes_.data(), size);
    bytes_.remove_prefix(size);
  }

  std::string_view bytes_;
  const std::string& file_;
};

template <class Archive>
void visit_solid(Archive& archive, auto& solid) {
  const auto vector = [&](auto& value) { archive(value.x, value.y, value.z); };
  archive.list(RowsOf::kNodes, solid.displacement, vector);
  archive.list(RowsOf::kNodes, solid.velocity, vector);
  archive.list(RowsOf::kCracks, solid.couples, vector);
  archive.list(RowsOf::kNodes, solid.unbalanced, vector);
  archive.list(RowsOf::kDashpots, solid.held, vector);
  archive.list(solid.obstacles, [&](auto& motion) {
    for (auto* value : {&motion.shift, &motion.last_velocity, &motion.velocity, &motion.force}) vector(*value);
  });
  archive.list(RowsOf::kCracks, solid.middle_history, [&](auto& middles) {
    for (auto& history : middles) archive(history[0], history[1], history[2]);
  });
  for (auto& total : solid.work) archive(total);
  archive.list(RowsOf::kForces, solid.contact_forces, [&](auto& last) {
    archive(last.name.cell, last.name.other, last.name.feature, last.push);
    vector(last.drag);
    archive(last.credit);
  });
}

/// The one statement of the format, for writing and for reading.
template <class Archive>
void visit_fields(Archive& archive, std::uint32_t version, auto& identity, auto& checkpoint) {
  archive.settings(identity.settings);
  archive(identity.steps, identity.mesh_digest);
  auto& record = checkpoint.simulation.record;
  auto& folder = checkpoint.folder;
  archive(folder.frame_interval, record.history_interval, folder.frames, folder.history_rows);
  archive(record.ledger.initial, record.ledger.initial_gravity, record.ledger.largest_external);
  auto& state = checkpoint.simulation.state;
  const auto vector = [&](auto& value) { archive(value.x, value.y); };
  archive(state.step);
  archive.list(RowsOf::kNodes, state.displacement, vector);
  archive.list(RowsOf::kNodes, state.velocity, vector);
  archive.list(RowsOf::kCracks, state.cohesive, [&](auto& element) {
    archive(element.facet, element.inserted_at, element.status.broken_at, element.status.marks);
    for (auto& history : element.history) archive(history[0], history[1], history[2]);
  });
  archive.list(RowsOf::kWorkRecords, state.work, [&](auto& work) {
    archive(work.site, work.cohesive, work.contact, work.friction, work.external, work.damping);
  });
  archive.list(state.obstacles, [&](auto& motion) {
    vector(motion.shift);
    vector(motion.last_velocity);
    vector(motion.velocity);
    vector(motion.force);
  });
  if (version < 2) return;
  archive.list(RowsOf::kElements, state.thermal_work, std::ref(archive));
  const auto text = [&](auto& letters) { archive.list(letters, std::ref(archive)); };
  archive.list(record.stages, [&](auto& stage) {
    text(stage.name);
    text(stage.solver);
    text(stage.choice);
    archive(stage.iterations, stage.residual);
  });
  archive.list(record.warnings, text);
  if (version < 3) return;
  archive.list(RowsOf::kForces, state.contact.forces, [&](auto& last) {
    archive(last.side, last.place, last.target_side, last.target_place, last.kind);
    vector(last.force);
    archive(last.credit);
  });
  auto& work = state.contact.work;
  archive(work.contact, work.friction, work.cohesive, work.external, work.damping);
  for (auto* deepest : {&folder.overlap.anywhere, &folder.overlap.in_slit}) {
    archive(deepest->depth, deepest->time);
    vector(deepest->place);
  }
  if (version < 4) return;
  for (auto* peak : {&folder.peaks.traction, &folder.peaks.strain, &folder.peaks.turn}) {
    archive(peak->value, peak->time);
    vector(peak->place);
  }
  archive.more_of(RowsOf::kCracks, state.cohesive,
                  [&](auto& element) { archive(element.couple[0], element.couple[1], element.couple[2]); });
  if (version < 5) return;
  archive.more_of(RowsOf::kCracks, state.cohesive, [&](auto& element) { archive(element.slip_energy); });
  archive(state.substepping.count, state.substepping.is_new);
  for (auto& offset : state.substepping.ledger_offsets) archive(offset);
  archive.list(RowsOf::kElements, state.bulk, std::ref(archive));
  archive.list(RowsOf::kNodes, state.unbalanced, vector);
  archive.list(RowsOf::kSites, state.added_work, [&](auto& added) { archive(added.local_damping, added.pressure); });
  archive.list(RowsOf::kWetFacets, state.wet_facets, [&](auto& wet) { archive(wet.facet, wet.source); });
  archive.list(RowsOf::kDashpots, state.dashpots, [&](auto& dashpot) {
    vector(dashpot.held);
    archive(dashpot.absorbed, dashpot.external);
  });
  if (version < 6) return;
  for (auto* counts : {&state.site_convergence, &state.contact.convergence})
    archive(counts->solves, counts->unconverged);
  archive.list(RowsOf::kCracks, state.half_steps, [&](auto& entry) {
    archive(entry.facet);
    for (auto& half : entry.points)
      archive(half.mean.normal, half.mean.shear, half.jump.normal, half.jump.shear, half.rebound);
  });
  if (version < 7) return;
  archive(folder.overlap.anywhere.place.z, folder.overlap.in_slit.place.z);
  archive(folder.peaks.traction.place.z, folder.peaks.strain.place.z, folder.peaks.turn.place.z);
  visit_solid(archive, state.solid);
}

/// The readers that went with formats 1 and 2 dropped some groups and labels, so the same file may now have another
/// fingerprint. The mesh's digest still guards its nodes and triangles.
void allow_other_groups(Identity& saved, const Model& model, std::vector<std::string>& warnings) {
  for (const char* key : {"mesh.file", "mesh.geometry"}) {
    const auto then = saved.settings.find(key);
    const auto now = model.settings.find(key);
    if (then == saved.settings.end() || now == model.settings.end() || then->second == now->second) continue;
    then->second = now->second;
    warnings.push_back(fmt::format(
        "{}: the mesh's groups are not those that the run began with. This version reads some that the earlier one "
        "dropped. If the case selects one of those, or you have edited them, start again with --overwrite.",
        key));
  }
}

void require_same_case(const Identity& saved, const Model& model, const std::string& file) {
  // A later end would slow down the replay of the heat, part of which has been played.
  const bool may_go_on = !model.heat || model.heat->is_steady();
  const char* const cure =
      may_go_on ? "Only time.end may change, to a later time. Undo the change, or start again with --overwrite"
                : "No key may change in a run that replays heat. Undo the change, or start again with --overwrite";
  const auto value = [](const Settings& settings, const std::string& key) {
    const auto found = settings.find(key);
    if (found != settings.end()) return found->second;
    return std::string(key == "model.cohesive_step" ? R"("damped")" : "absent");
  };
  Settings keys = saved.settings;
  keys.insert(model.settings.begin(), model.settings.end());
  std::erase_if(keys, [&](const auto& entry) {
    if (may_go_on && entry.first == "time.end" && model.steps >= saved.steps) return true;
    if (matches_glob("notch.*.width", entry.first)) return true;  // it changes only a warning
    // A key that is newer than the checkpoint has the default that keeps things as they were.
    if (!saved.settings.contains(entry.first) && matches_glob("notch.*.contact", entry.first))
      return entry.second == "false";
    if (entry.first == "mesh.pattern" && saved.settings.contains(entry.first) != model.settings.contains(entry.first))
      return entry.second == R"("gmsh")";
    return value(saved.settings, entry.first) == value(model.settings, entry.first);
  });
  if (!keys.empty()) {
    // Every one is named, since a key whose default follows another's may come before the one that was typed.
    const std::string first = keys.extract(keys.begin()).key();
    const std::string was = value(saved.settings, first), is = value(model.settings, first);
    std::string cause = was.starts_with(Fingerprint::kPrefix) || is.starts_with(Fingerprint::kPrefix)
                            ? "what it holds has changed since the run began"
                            : fmt::format("it was {} when the run began, and is {} now", was, is);
    for (const auto& entry : keys) cause += fmt::format("; {} has changed too", entry.first);
    throw InputError({file}, first, cause, cure);
  }
  if (saved.mesh_digest != mesh_digest(model)) {
    throw InputError({file}, "mesh", "the case now gives another mesh than the run began with, as another Gmsh would",
                     "Resume where the run began, or start again with --overwrite");
  }
}

/// Up to format 7, a point stored its offset across the plane even where its volume gives that.
void drop_offsets_across(std::vector<double>& numbers, const Problem& problem) {
  const StateFields fields = state_fields(problem);
  if (!fields.offset || fields.offset_across) return;
  StateFields earlier = fields;
  earlier.offset_across = true;
  if (std::ssize(numbers) != std::int64_t{earlier.width(problem.order)} * problem.mesh.element_count()) return;
  auto kept = numbers.begin();
  for (auto next = numbers.begin(); next != numbers.end();) {
    ElementState state{};
    for_each_stored(earlier, problem.order, state, [&](double& number) { number = *next++; });
    for_each_stored(fields, problem.order, state, [&](double number) { *kept++ = number; });
  }
  numbers.erase(kept, numbers.end());
}

/// Whether the parts that only some cases have fit the problem. The nodes must be numbered.
bool extras_fit(const dynamics::State& state, const Problem& problem) {
  const auto is_none_or = [](const auto& list, std::int64_t size) { return list.empty() || std::ssize(list) == size; };
  const auto is_known = [&](const dynamics::WetFacet& wet) {
    return wet.facet >= 0 && wet.facet < problem.facets.count() && wet.source >= 0 &&
           wet.source < std::ssize(problem.crack_pressures);
  };
  const bool half_steps_fit =
      conserves(problem) ? std::ranges::equal(state.half_steps, state.cohesive, {}, &dynamics::FacetHalfSteps::facet,
                                              &dynamics::CohesiveElement::facet)
                         : state.half_steps.empty();
  return half_steps_fit &&
         std::ssize(state.bulk) == std::int64_t{state_width(problem)} * problem.mesh.element_count() &&
         std::ssize(state.unbalanced) == (problem.local_damping > 0 ? state.nodes.count : 0) &&
         is_none_or(state.added_work, count_sites(problem)) && state.dashpots.size() == problem.dashpots.size() &&
         std::ranges::all_of(state.wet_facets, is_known);
}

bool solid_fits(const dynamics::State& state, const Problem& problem) {
  const dynamics::SolidState& solid = state.solid;
  const std::int64_t cracks = std::ssize(state.cohesive), nodes = state.nodes.count;
  const auto is_known = [&](const dynamics::SolidContactForce& last) { return solids::fits(problem, last.name); };
  return std::ranges::all_of(solid.contact_forces, is_known) && std::ssize(solid.displacement) == nodes &&
         std::ssize(solid.velocity) == nodes &&
         std::ssize(solid.unbalanced) == (problem.local_damping > 0 ? nodes : 0) &&
         std::ssize(solid.middle_history) == (problem.order == 2 ? cracks : 0) &&
         std::ssize(solid.couples) ==
             (dynamics::strength_variety(problem).has_couples ? points_per_facet(problem) * cracks : 0) &&
         solid.obstacles.size() == problem.obstacles.size() && solid.held.size() == problem.dashpots.size() &&
         std::ssize(state.bulk) == std::int64_t{solids::stored_width(problem)} * problem.element_count();
}

/// Numbers the nodes, and tells whether every id and count fits the problem.
bool attach(dynamics::State& state, const Model& model) {
  const Problem& problem = model.problem;
  FacetId previous = kNone;
  for (const dynamics::CohesiveElement& element : state.cohesive) {
    if (element.facet <= previous || element.facet >= problem.facets.count()) return false;
    if (problem.facet_to_law[element.facet] < 0) return false;
    previous = element.facet;
  }
  const std::int64_t sites = count_sites(problem);
  for (const dynamics::WorkRecord& work : state.work) {
    if (work.site < 0 || work.site >= sites) return false;
  }
  for (const contact::LastForce& last : state.contact.forces) {
    const auto is_point = [&](std::int32_t side, int place) {
      return side >= 0 && side / 3 < problem.mesh.element_count() && place >= 0 && place <= problem.order;
    };
    if (!is_point(last.side, last.place) || last.kind > contact::PairKind::kObstacle) return false;
    if (last.kind != contact::PairKind::kObstacle && !is_point(last.target_side, last.target_place)) return false;
  }
  if (!state.thermal_work.empty() && std::ssize(state.thermal_work) != problem.mesh.element_count()) return false;
  if (state.step < 0 || state.step > model.steps) return false;
  if (state.substepping.count < 1 || state.substepping.count > dynamics::SubsteppedEngine::kMostSubsteps) return false;
  state.nodes = label_nodes(problem, dynamics::cut_facets(problem, state.cohesive));
  if (problem.is_solid()) return solid_fits(state, problem);
  return std::ssize(state.displacement) == state.nodes.count && std::ssize(state.velocity) == state.nodes.count &&
         state.obstacles.size() == problem.obstacles.size() && extras_fit(state, problem);
}

}  // namespace

void encode_checkpoint(const Model& model, Checkpoint checkpoint, const ByteSink& sink) {
  const Identity identity{model.settings, model.steps, mesh_digest(model)};
  dynamics::State& state = checkpoint.simulation.state;
  const StateRows rows = rows_in_whole(state);
  const auto write = [&](bool only_counts, auto put) {
    CheckpointWriter writer(rows, only_counts, put);
    for (const char letter : kMagic) writer(letter);
    writer(kFormatVersion);
    visit_fields(writer, kFormatVersion, identity, std::as_const(checkpoint));
  };
  std::size_t size = 0;
  write(true, [&](const void* /*numbers*/, std::size_t bytes) { size += bytes; });
  if (state.part && !peers_of(*state.part).is_first()) {
    write(false, [](const void* /*numbers*/, std::size_t /*bytes*/) {});
    return;
  }

  constexpr std::size_t kPiece = std::size_t{1} << 20;
  Digest digest(size);
  BackgroundQueue digester, storer;  // each takes about as long as the encoding
  std::vector<char> piece(kPiece + sizeof(std::uint64_t));
  std::size_t filled = 0;
  const auto pass_on_pieces = [&](const char* numbers, std::size_t bytes) {
    for (; filled + bytes >= kPiece; filled = 0) {
      std::memcpy(&piece[filled], numbers, kPiece - filled);
      numbers += kPiece - filled;
      bytes -= kPiece - filled;
      const auto copy = std::make_shared<const std::string>(piece.data(), kPiece);
      for (BackgroundQueue* queue : {&digester, &storer}) queue->wait_until_it_holds_at_most(2 * kPiece);
      digester.post([&digest, copy] { digest.add(*copy); }, kPiece);
      storer.post([&sink, copy] { sink(*copy); }, kPiece);
    }
    std::memcpy(piece.data(), numbers, filled = bytes);
  };
  write(false, [&](const void* numbers, std::size_t bytes) {
    if (filled + bytes < kPiece) {
      std::memcpy(&piece[std::exchange(filled, filled + bytes)], numbers, bytes);
    } else {
      pass_on_pieces(static_cast<const char*>(numbers), bytes);
    }
  });
  for (BackgroundQueue* queue : {&digester, &storer}) queue->wait_until_done();
  const std::uint64_t value = digest.add({piece.data(), filled}).value();
  std::memcpy(&piece[filled], &value, sizeof value);
  sink({piece.data(), filled + sizeof value});
}

Checkpoint decode_checkpoint(std::string_view bytes, const Model& model, const std::string& file) {
  std::uint64_t digest = 0;
  if (!bytes.starts_with(kMagic) || bytes.size() < kMagic.size() + sizeof digest) refuse_damaged(file);
  Reader(bytes.substr(bytes.size() - sizeof digest), file)(digest);
  bytes.remove_suffix(sizeof digest);
  if (digest != Digest(bytes.size()).add(bytes).value()) refuse_damaged(file);

  Reader reader(bytes.substr(kMagic.size()), file);
  std::uint32_t version = 0;
  reader(version);
  if (version == 0) refuse_damaged(file);
  if (version > kFormatVersion) {
    throw InputError({file}, "", fmt::format("the checkpoint has format {}, which is newer than this program", version),
                     "Resume it with the version of cleave that wrote it, or a later one");
  }
  Identity identity;
  Checkpoint checkpoint;
  visit_fields(reader, version, identity, checkpoint);
  if (version < 3) allow_other_groups(identity, model, checkpoint.simulation.record.warnings);
  require_same_case(identity, model, file);
  if (version < 8 && !model.problem.is_solid()) drop_offsets_across(checkpoint.simulation.state.bulk, model.problem);
  if (!attach(checkpoint.simulation.state, model)) refuse_damaged(file);
  return checkpoint;
}

void keep_first_defaults(CaseSource& source, const std::filesystem::path& folder) {
  if (source.root.find("member") != nullptr) return;
  const std::filesystem::path path = folder / file_names::kCheckpoint;
  std::ifstream file(path, std::ios::binary);
  constexpr std::size_t kRoomForSettings = 1 << 24;
  std::string head(kRoomForSettings, '\0');
  head.resize(file.read(head.data(), kRoomForSettings).gcount());
  // Whatever is wrong with the file, decoding it will say.
  if (!head.starts_with(kMagic)) return;
  const std::string name = path.string();
  Reader reader(std::string_view(head).substr(kMagic.size()), name);
  std::uint32_t version = 0;
  reader(version);
  if (version > kFormatVersion) return;
  Settings saved;
  reader.settings(saved);
  const auto is_given = [&](std::string_view table, std::string_view key) {
    Value* const found = source.root.find(table);
    return found != nullptr && found->find(key) != nullptr;
  };
  if (!is_given("model", "contact") && saved["model.contact"] != R"("all")")
    apply_override(source.root, "model.contact=crack_faces");
  if (is_given("mesh", "geometry") && !is_given("mesh", "pattern") && saved["mesh.pattern"] != R"("irregular")")
    apply_override(source.root, "mesh.pattern=gmsh");
}

}  // namespace cleave
