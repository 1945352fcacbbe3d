#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/dynamics/problem.hpp"
#include "kernels/dynamics/stable_step.hpp"
#include "kernels/heat/problem.hpp"
#include "kernels/statics/frozen_problem.hpp"
#include "src/input/case_source.hpp"
#include "src/model/loading.hpp"
#include "src/model/static_settings.hpp"

namespace cleave {

/// When a run writes. Output k of a series falls on the step nearest to k x its interval; step 0 and the last
/// step always have one.
struct OutputPlan {
  double frame_interval = 0;  // s; 0 writes no frames
  double history_interval = 0;
  Step checkpoint_every = 0;  // 0: by the clock, about every ten minutes
};

/// What a user should know before trusting a run.
struct Advice {
  static constexpr double kResolvedZone = 3;  // elements

  struct WaveSpeeds {
    double pressure, shear, rayleigh;
  };
  std::vector<WaveSpeeds> wave_speeds;  // for each material
  StableStep stable;
  std::int64_t crackable_facets = 0;
  std::int64_t pieces = 0;            // after the notches are cut
  std::int64_t nodes = 0;             // likewise
  double cohesive_zone_length = 0;    // where it spans the fewest elements; 0 if nothing may crack
  double cohesive_zone_elements = 0;  // how many that is
  FacetId coarsest_facet = kNone;     // that place
  std::int64_t coarse_facets = 0;     // at which it spans fewer than kResolvedZone
  double alignment = 0;               // of the facets that may crack
  double local_alignment = 0;         // its mean over their neighborhoods
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

/// Which of [heat], [static] and [time] a case has. They run in that order.
struct Stages {
  bool heat = false, statics = false, time = false;

  /// False for heat alone, which needs no elastic constants.
  [[nodiscard]] bool mechanics() const { return statics || time || !heat; }
};

/// One facet of an open notch that stands for a gap. Its faces may pass each other by that much.
struct WideSlit {
  FacetId facet;
  double width;
};

/// Two material points whose relative motion is recorded. Each has a probe, after those that the case names.
struct Gauge {
  std::string name;
  Vec3 from, to;  // undeformed
};

/// What is kept of a body whose tables have gone to the ranks. See hollow.hpp.
struct HollowBody {
  ElementId elements = 0;
  std::uint64_t mesh_digest = 0;
  Loading loading;
};

/// A case, checked and ready to run.
struct Model {
  std::string name;  // the file's stem, or the built-in case's name
  std::string title;
  Stages stages;
  Problem problem;
  std::optional<heat::Problem> heat;  // for heat alone on a solid, `problem` has no mesh
  StaticSettings static_settings;
  statics::StaticConditions static_conditions;
  Step steps = 0;
  OutputPlan output;
  Advice advice;
  std::vector<WideSlit> wide_slits;

  /// In the order of the problem's lists; entries that the case leaves unnamed get a default name.
  std::vector<std::string> boundary_names;
  std::vector<std::string> contact_names;  // of the rules that are reported
  std::vector<std::string> obstacle_names;
  std::vector<std::string> probe_names;
  std::vector<Gauge> gauges;
  /// The terms of the ledger that only some cases have, by their names in Energy.
  std::vector<std::string> extra_energies;
  double added_mass = 0;  // by time.least_step, as a share of the true mass

  /// The case as TOML, with every default and override filled in. Running it from any folder repeats the run.
  std::string resolved_case;
  /// Every resolved key ("cohesive.0.strength") with its value as text. An input file stands for a hash of what it
  /// holds, not for its path. Two cases with equal settings are the same case.
  std::map<std::string, std::string> settings;

  std::optional<HollowBody> hollow;
};

/// This machine has too little memory even to read the case.
class MeshTooLarge : public RunError {
 public:
  using RunError::RunError;
};

/// Checks a case on a plane mesh or a solid. Throws InputError, and writes nothing.
Model build_model(CaseSource source);

/// Reads a case file or a built-in case and applies `KEY=VALUE` overrides. Throws InputError, and writes nothing.
Model load_model(const std::string& file_or_name, const std::vector<std::string>& overrides = {});

/// The same for a case held in memory, which errors call `name`. Its paths are relative to the working folder.
Model parse_model(const std::string& text, const std::string& name, const std::vector<std::string>& overrides = {});

}  // namespace cleave
